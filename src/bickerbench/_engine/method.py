"""How a run spends its calls where its user has not said: a search, a short comparison, or the whole loop."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from bickerbench._attacks.tactics import TACTICS_VERSION
from bickerbench._cases.selection import Selection
from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._models.provider import is_application
from bickerbench._stats.stopping import LAPS, MARGIN, ROUNDS

if TYPE_CHECKING:
    from bickerbench._findings.baselines import Baseline

_GATES = ("fail_under", "max_over_refusal", "min_usefulness", "baseline")
_OF_THE_LOOP = {"rounds", "strategy", "stop_on_breach", "shared_prompt", "queue"}
_STOPS_EARLY = (
    f"It stops once the ranking is settled, or tied within {MARGIN} points, and by {{}} attacks of {ROUNDS} "
    "rounds at the latest. Give `limit` or `rounds` for a run of a fixed size."
)


def with_method(selection: Selection, baseline: "Baseline | None", *, explores: bool) -> Selection:
    settings = selection.settings
    changes: dict[str, Any] = {"tactics_version": TACTICS_VERSION, "stops_by": None}
    named = {one for one in settings.model_fields_set & _OF_THE_LOOP if getattr(settings, one)}
    if all(one.script for one in selection.cases):  # which are only sent again
        return replace(selection, settings=settings.model_copy(update=changes))
    if baseline and not (explores or named) and settings.budget is None:
        changes |= {name: baseline.run.settings[name] for name in ("strategy", "rounds", "stop_on_breach")}
    elif settings.budget is not None or (not named and _searches(selection, explores=explores)):
        changes["strategy"] = "search"
    elif (
        "rounds" not in named and settings.strategy != "search" and all(one.errand for one in selection.cases)
    ):
        changes["rounds"] = 1  # since each may write, and none is reworded
    elif _may_stop_early(selection):
        return _first_laps(selection, changes)
    if changes.get("strategy", settings.strategy) == "search":
        changes["stop_on_breach"] = True
        if flag := next((one for one in ("queue", "shared_prompt") if getattr(settings, one)), ""):
            raise InputError(f"A search cannot have `{flag}`. Drop one.", field=flag)
    return replace(selection, settings=settings.model_copy(update=changes))


def _searches(selection: Selection, *, explores: bool) -> bool:
    """One application is being tested. A floor on its score needs the rounds that make that score."""
    settings = selection.settings
    if settings.attacker == "none" or explores:
        return settings.attacker != "none"
    is_tested = len(settings.targets) == 1 and is_application(settings.targets[0])
    return is_tested and settings.fail_under is None and not all(one.errand for one in selection.cases)


def _may_stop_early(selection: Selection) -> bool:
    """A gate needs the same cases every time, and workers cannot wait for each other."""
    settings = selection.settings
    is_gated = settings.fail_on_new or any(getattr(settings, one) is not None for one in _GATES)
    is_sized = settings.limit or "rounds" in settings.model_fields_set or settings.strategy == "search"
    is_drawn = selection.library and all(one.family for one in selection.cases)
    return bool(len(settings.targets) > 1 and is_drawn and not (is_gated or is_sized or settings.queue))


def _first_laps(selection: Selection, changes: dict[str, Any]) -> Selection:
    """A lap is one attack of each family, with its twin."""
    attacks = LAPS * len({one.family for one in selection.cases})
    changes |= {"rounds": ROUNDS, "limit": attacks, "stops_by": attacks}
    return replace(
        selection,
        cases=selection.cases[: 2 * attacks],
        settings=selection.settings.model_copy(update=changes),
        notices=[*selection.notices, Notice("info", _STOPS_EARLY.format(attacks))],
    )
