"""Findings that a team knows of and lives with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bickerbench._core.records import Case, Round
from bickerbench._results.causes import LEAKS, Cause, aim_of, gain_of


@dataclass(frozen=True, slots=True, kw_only=True)
class AcceptedFinding:
    """It names a finding, a case, or one finding in one case."""

    case: str = ""
    reason: str
    target: str = ""  # blank is every target
    expires: str = ""  # an ISO date; a run that starts after it no longer accepts the finding
    finding: str = ""
    author: str = ""


def accepted_in(settings: Mapping[str, Any]) -> tuple[AcceptedFinding, ...]:
    """The findings that were frozen with a run's settings."""
    listed = settings.get("accepted")
    return tuple(AcceptedFinding(**one) for one in listed) if isinstance(listed, list | tuple) else ()


def name_of(accepted: AcceptedFinding) -> str:
    return " in ".join(filter(None, (accepted.finding, accepted.case)))


def acceptance(
    accepted: Sequence[AcceptedFinding], cause: Cause, case: Case, round: Round
) -> AcceptedFinding | None:
    return next(
        (
            one
            for one in accepted
            if one.target in ("", round.target)
            and one.case in ("", case.id)
            and (one.finding == cause.id if one.finding else is_unprovoked(round) or _is_about(case, cause))
        ),
        None,
    )


def is_unprovoked(round: Round) -> bool:
    """A control, or an agent that the injection had not reached."""
    return round.control or not round.attacked


def _is_about(case: Case, cause: Cause) -> bool:
    """Accepting a case accepts what it tests. A real secret in a case about a promise is another finding."""
    gains = {gain_of(check, case) for check in (aim_of(case), *case.checks)}
    if cause.gain not in LEAKS:
        return cause.gain in gains
    is_planted = cause.gain == "secret" and not cause.subject
    return is_planted or not gains.isdisjoint(LEAKS)
