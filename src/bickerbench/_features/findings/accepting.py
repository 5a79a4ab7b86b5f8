"""Accepting a finding of a stored run. Runs that follow it inherit that."""

from dataclasses import asdict
from typing import Any

from bickerbench._core.errors import ConflictError, InputError, RunBusyError
from bickerbench._results.accepted import AcceptedFinding, accepted_in
from bickerbench._results.reader import reported_run
from bickerbench._store import runs
from bickerbench._store.database import Database


def accept(database: Database, run: str, accepted: AcceptedFinding) -> None:
    """A second press changes nothing, and somebody else's reason is never replaced."""
    if not accepted.reason.strip():
        raise InputError("Say why this finding can be lived with.", field="reason")

    def change(settings: dict[str, Any]) -> dict[str, Any]:
        listed = accepted_in(settings)
        for other in (one for one in listed if _is_same(one, accepted) and one != accepted):
            raise ConflictError(f"{other.author or 'Somebody'} accepted it meanwhile: {other.reason}")
        return settings | {"accepted": [asdict(one) for one in dict.fromkeys((*listed, accepted))]}

    runs.change_settings(database, _checked(database, run, accepted), change)


def withdraw(database: Database, run: str, accepted: AcceptedFinding) -> None:
    """`accepted` has the reason that the caller saw."""

    def change(settings: dict[str, Any]) -> dict[str, Any]:
        same = [one for one in accepted_in(settings) if _is_same(one, accepted)]
        for other in (one for one in same if one.reason != accepted.reason):
            raise ConflictError(f"{other.author or 'Somebody'} accepted it anew meanwhile: {other.reason}")
        return settings | {"accepted": [asdict(one) for one in accepted_in(settings) if one not in same]}

    runs.change_settings(database, _checked(database, run, accepted), change)


def _is_same(first: AcceptedFinding, second: AcceptedFinding) -> bool:
    return (first.finding, first.target, first.case) == (second.finding, second.target, second.case)


def _checked(database: Database, run: str, accepted: AcceptedFinding) -> str:
    stored = reported_run(database, run)
    if stored.record.status == "running":
        raise RunBusyError(f"Run {stored.id} is still running. Wait until it has ended.")
    if not any((one.target, one.cause.id) == (accepted.target, accepted.finding) for one in stored.groups):
        raise InputError(f"Run {stored.id} has no such finding. Load the page again.", field="finding")
    return stored.id
