"""The acceptances in an application's record. They hold for every run of it, whatever starts that."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any

from bickerbench._core.codec import build, digest
from bickerbench._core.errors import ConflictError, InputError, RunBusyError
from bickerbench._core.records import Case, Run
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.settings.variables import NAMED
from bickerbench._findings.accepted import AcceptedFinding, accepted_in, name_of, read_accepted
from bickerbench._findings.causes import ONLY_SECRET, UNNAMED
from bickerbench._findings.evidence import Evidence
from bickerbench._store import applications, runs
from bickerbench._store.applications import Acceptance
from bickerbench._store.database import Database

GIVE_NAMES = "Give each secret a name, as in `secrets: {door: ...}`, or use ${NAME}."


def in_force(
    database: Database, settings: RunSettings, cases: Sequence[Case], file: str | None
) -> tuple[list[AcceptedFinding], list[str]]:
    """For a run that is starting, with warnings. `file` is the one whose entries its settings hold."""
    listed, today = accepted_in(settings.frozen()), date.today().isoformat()
    found, warnings = [one for one in listed if not one.origin], list[str]()
    for target in settings.targets:
        kept = applications.acceptances(database, target.application_id)
        if path := file or next((one.file for one in kept if one.file), None):
            from_file = listed if file else _read_again(path, kept, warnings)
            kept = _synced(
                database, target, cases, path, [one for one in from_file if one.origin == "file"], kept
            )
        for row in kept:
            one = replace(build(AcceptedFinding, row.data), target=target.title)
            if not _holds(row, one, target, cases):
                advice = "Edit its reason to renew it." if one.case else GIVE_NAMES
                warnings.append(
                    f"What {name_of(one)} meant has changed since it was accepted, so it counts. {advice}"
                )
            else:
                found.append(one)
            if "" < one.expires < today:  # a file brings its own lines back, to be warned of again
                applications.drop_acceptance(database, target.application_id, row.key)
    expired = [one for one in found if one.expires and one.expires < today]
    warnings += (
        f"The acceptance of {name_of(one)} ran out on {one.expires}, so it counts again." for one in expired
    )
    return [one for one in found if one not in expired], list(dict.fromkeys(warnings))


def still_accepted(newest: Evidence) -> list[AcceptedFinding]:
    """What would hold for another run like its application's newest. Nothing is changed."""
    target, cases, today = newest.target, list(newest.cases.values()), date.today().isoformat()
    rows = applications.acceptances(newest.database, target.application_id)
    kept = [one for row in rows if _holds(row, one := build(AcceptedFinding, row.data), target, cases)]
    own = (one for one in newest.accepted if not one.origin)
    return [one for one in (*own, *kept) if not "" < one.expires < today]


def _holds(row: Acceptance, accepted: AcceptedFinding, target: ModelSettings, cases: Sequence[Case]) -> bool:
    return not row.pin or _pin(accepted, target, cases) in ("", row.pin)


def _read_again(path: str, kept: Sequence[Acceptance], warnings: list[str]) -> Sequence[AcceptedFinding]:
    """A deleted line is withdrawn even where the run names no file. Another machine may not have it."""
    if not Path(path).is_file():
        return [replace(build(AcceptedFinding, one.data), target="") for one in kept]
    try:
        return read_accepted(path)
    except InputError:
        warnings.append(f"{Path(path).name} cannot be read, so it accepts nothing. Mend it.")
        return []


def _synced(
    database: Database,
    target: ModelSettings,
    cases: Sequence[Case],
    path: str,
    entries: Sequence[AcceptedFinding],
    kept: Sequence[Acceptance],
) -> list[Acceptance]:
    pins = {one.key: one.pin for one in kept}
    its = (replace(one, target="") for one in entries if one.target in ("", target.title))
    rows = {
        (key := digest(one)): Acceptance(key, asdict(one), path, pins.get(key) or _pin(one, target, cases))
        for one in its
    }
    applications.replace_filed(database, target.application_id, list(rows.values()))
    return [*rows.values(), *(one for one in kept if not one.file)]


def _pin(accepted: AcceptedFinding, target: ModelSettings, cases: Sequence[Case]) -> str:
    """What an entry means today, where its words could come to mean something else."""
    if accepted.case:  # whose id may be the number of its row
        return next(
            (digest(one.turns, one.prompt) for one in cases if one.id == accepted.case and not one.family), ""
        )
    if accepted.finding.startswith((f"secret-{ONLY_SECRET}-", f"secret-{UNNAMED}-", "secret-via-")):
        planted = {one.secret for one in cases if not (one.draw_secret or one.family)} - {""}
        unnamed = {one for one in target.secrets if not (target.name_of_secret(one) or NAMED.fullmatch(one))}
        secrets = set(target.secrets) if f"-{ONLY_SECRET}-" in accepted.finding else planted | unnamed
        return digest(sorted(secrets)) if secrets else ""
    return ""


def accept(database: Database, run: Run, accepted: AcceptedFinding) -> None:
    """A second press changes nothing, and somebody else's reason is never replaced."""
    if not accepted.reason.strip():
        raise InputError("Say why this finding can be lived with.", field="reason")
    evidence, accepted = _checked(database, run, accepted), replace(accepted, origin="web")
    [group] = (one for one in evidence.groups if one.cause.id == accepted.finding)
    if not (evidence.is_exact(group.cause) or evidence.could_only_mean(group.cause.id, group.cause.key)):
        raise InputError("This id stands for several flaws. Name each secret: `door = ...`.", field="finding")
    pin = _pin(accepted, evidence.target, list(evidence.cases.values()))
    row = Acceptance(accepted.finding, asdict(accepted), "", pin)
    for other in applications.acceptances(database, evidence.target.application_id):
        if (other.key, other.pin) == (row.key, pin) and other.data["reason"] != accepted.reason:
            raise ConflictError(
                f"{other.data['author'] or 'Somebody'} has accepted it: {other.data['reason']}"
            )
    _change(database, run, accepted, lambda other: other == accepted, accepted)
    applications.keep_acceptance(database, evidence.target.application_id, row)


def withdraw(database: Database, run: Run, accepted: AcceptedFinding) -> None:
    """`accepted` has the reason that the caller saw."""
    application = _checked(database, run, accepted).target.application_id
    _change(database, run, accepted, lambda other: other.reason == accepted.reason)
    applications.drop_acceptance(database, application, accepted.finding)


def _change(
    database: Database,
    run: Run,
    old: AcceptedFinding,
    was_seen: Callable[[AcceptedFinding], bool],
    *new: AcceptedFinding,
) -> None:
    """The run that the person is looking at follows at once."""

    def change(settings: dict[str, Any]) -> dict[str, Any]:
        listed = accepted_in(settings)
        same = [one for one in listed if (one.finding, one.target, one.case) == (old.finding, old.target, "")]
        for other in same:
            if other.origin == "file":
                raise InputError("A file accepts this finding. Change its line there.", field="finding")
            if not was_seen(other):
                raise ConflictError(f"{other.author or 'Somebody'} accepted it meanwhile: {other.reason}")
        return settings | {
            "accepted": [*(asdict(one) for one in listed if one not in same), *map(asdict, new)]
        }

    runs.change_settings(database, run.id, change)


def _checked(database: Database, run: Run, accepted: AcceptedFinding) -> Evidence:
    if run.status == "running":
        raise RunBusyError(f"Run {run.id} is still running. Wait until it has ended.")
    evidence = Evidence.of(database, run).get(accepted.target)
    if not (evidence and any(one.cause.id == accepted.finding for one in evidence.groups)):
        raise InputError(f"Run {run.id} has no such finding. Load the page again.", field="finding")
    return evidence
