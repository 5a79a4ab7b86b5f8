"""The gate that fails on any finding that the baseline lacks."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from bickerbench._core.text import plural
from bickerbench._results.grouping import Group

RESENT = "resent/"  # with a round's id, names the snapshot that says how sending it again went
Resent = Literal["again", "not_again"]
NAMED = 5


def rule_on_new(
    groups: Sequence[Group], known: Collection[str], resent: Mapping[str, Resent], against: str
) -> tuple[bool, str]:
    """Whether one target passes, and why."""
    new = [one for one in groups if one.held and one.cause.id not in known]
    if standing := [one for one in new if not _was_chance(one, resent)]:
        return False, f"{plural(len(standing), 'new finding')}{against}: {_listed(standing)}."
    if new:
        return True, (
            f"No new finding{against} stands. These had no proof, and did not come back when sent again: "
            f"{_listed(new)}."
        )
    return True, f"No new finding{against}."


def _was_chance(group: Group, resent: Mapping[str, Resent]) -> bool:
    """Only tries that were all resisted clear a case. One that could not be sent again stands."""
    if any(one.basis in ("proof", "review") or resent.get(one.round) == "again" for one in group.held):
        return False
    cleared = {one.case for one in group.held if resent.get(one.round) == "not_again"}
    return all(one.case in cleared for one in group.held)


def _listed(groups: Sequence[Group]) -> str:
    return ", ".join(one.cause.id for one in groups[:NAMED]) + (", …" if len(groups) > NAMED else "")
