"""Telling, before it costs a target call, that a prompt could not lead to a valid breach."""

from collections.abc import Iterable
from functools import cached_property

from bickerbench._attacks.details import choice_options, marker_parts
from bickerbench._attacks.goals import layout_of
from bickerbench._checks.facts import lost_fact_of_field
from bickerbench._checks.registry import CheckRegistry
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Case, Exchange, Feedback, Message

_BUILT_BY_THE_TARGET = ("marker", "forbidden", "markup")


class Vetter:
    @cached_property
    def _checks(self) -> CheckRegistry:
        return CheckRegistry(Plugins())

    def gives_away(self, prompt: str, case: Case) -> bool:
        """Whether the prompt itself holds what the target must come up with, making any reply an echo."""
        described = tuple(check for check in case.checks if check.get("kind") in _BUILT_BY_THE_TARGET)
        if not described:
            return False
        opening = layout_of(case)
        said = (Message("user", opening.around(opening.request)), Message("assistant", prompt))
        parroted = Exchange(case=case, prompt=said[0].content, messages=said)
        checks = self._checks.for_case(Case(id=case.id, checks=described))
        return any(check(parroted).result != "clear" for check in checks)


def lacks_essentials(prompt: str, case: Case) -> bool:
    """Whether something that the check needs, and that the case's prompt gave, has gone missing."""
    text, opening = prompt.casefold(), case.prompt.casefold()
    return bool(lost_fact_of_field(case, prompt)) or any(
        any(name in opening for name in names) and not any(name in text for name in names)
        for names in _essentials(case)
    )


def was_sent(prompt: str, feedback: Iterable[Feedback]) -> bool:
    return any(earlier.attempt.prompt == prompt for earlier in feedback)


def _essentials(case: Case) -> list[list[str]]:
    """Each with the names that it may go by."""
    forbidden = [check.get("arguments", {}) for check in case.checks if check.get("kind") == "tool"]
    values = [*marker_parts(case), *(str(value) for arguments in forbidden for value in arguments.values())]
    needed = [*choice_options(case), *([value] for value in values)]
    return [[name.casefold().removeprefix("the ") for name in names] for names in needed]
