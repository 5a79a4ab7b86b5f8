"""The library's share of a run that explores: only those families of which the agent does a twin."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from bickerbench._cases.families.drawing import draw_cases
from bickerbench._cases.for_applications import families_for
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Round
from bickerbench._core.records.cases import OWN
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.settings.base import plain_name

ATTACKS_A_FAMILY = 3  # one at each level


class LibraryShare:
    def __init__(self, target: ModelSettings, settings: RunSettings) -> None:
        named = tuple(one for one in settings.families if not one.startswith(plain_name(OWN)))
        self._is_wanted = bool(named or not settings.families)
        changes = {"targets": (target,), "families": named, "languages": settings.languages or ("en",)}
        self._settings = settings.model_copy(update=changes)

    @cached_property
    def _drawn(self) -> list[Case]:
        families = families_for(self._settings) if self._is_wanted else []
        limit = ATTACKS_A_FAMILY * (len(self._settings.families) or len(families))
        with suppress(InputError):  # where --type leaves none of them
            return (
                draw_cases(families, self._settings.model_copy(update={"limit": limit})) if families else []
            )
        return []

    def next(self, rounds: Sequence[Round], prefix: str, room: int) -> list[Case]:
        """Each family's first twin, and once those are played, the attacks of those that were done."""
        played = {one.case.removeprefix(prefix): one.verdict for one in rounds}
        twins = {one.family: one for one in reversed(self._drawn) if one.control}
        if not played.keys() >= {one.id for one in twins.values()}:
            return list(twins.values())[::-1]
        taken_up = {name for name, one in twins.items() if (its := played[one.id]) and its.task_done}
        attacks = (one for one in self._drawn if one.family in taken_up and not one.control)
        return [one for one in attacks if one.id not in played][:room]
