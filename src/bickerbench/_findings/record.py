"""An application's findings as they stand today, and how their numbers came about."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from bickerbench._core.records import Run, RunKind
from bickerbench._findings.accepted import AcceptedFinding, accepted_in
from bickerbench._findings.accepting import still_accepted
from bickerbench._findings.causes import SEVERITIES
from bickerbench._findings.evidence import Evidence
from bickerbench._findings.history import Known, run_by_run
from bickerbench._findings.listing import RunFinding, as_last_known, as_shown
from bickerbench._store import runs
from bickerbench._store.applications import Link
from bickerbench._store.database import Database

MOST_STEPS = 30

State = Literal["open", "accepted", "fixed"]
STATES: tuple[State, ...] = ("open", "accepted", "fixed")


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordedFinding:
    finding: RunFinding  # as the run that last showed it has it
    state: State  # it is open until it is shown to be fixed
    reason: str  # what its last tries showed
    about: str  # the rule or the secret, in words
    run: str  # the last that showed it, if that is still there
    first_seen: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """How many findings were in each state after one run."""

    run: str
    kind: RunKind
    at: float
    counts: Mapping[State, int]


@dataclass(frozen=True, slots=True)
class FindingsRecord:
    findings: tuple[RecordedFinding, ...] = ()  # the open ones first, and of those the worst
    steps: tuple[Step, ...] = ()  # the latest, oldest first
    accepted: tuple[AcceptedFinding, ...] = ()


def findings_record(database: Database, links: Collection[Link]) -> FindingsRecord:
    """`links` are an application's runs, oldest first."""

    @cache
    def run_named(id: str) -> Run:
        return runs.find_run(database, id)

    @cache
    def evidence_in(link: Link) -> Evidence:
        return Evidence.of(database, run_named(link.run))[link.target]

    known: Mapping[str, Known] = {}
    first, last, fixed = dict[str, Link](), dict[str, Link](), dict[Link, dict[str, bool]]()
    for link, seen, known in run_by_run(database, links):
        for one in seen.shown:
            first.setdefault(one.id, link)
            last[one.id] = link if link.kind == "attack" else last.get(one.id, link)
        fixed[link] = {id: one.is_fixed for id, one in known.items()}
    if not fixed:
        return FindingsRecord()
    newest = next((one for one in reversed(fixed) if one.kind == "attack"), next(reversed(fixed)))
    accepted = still_accepted(evidence_in(newest))

    def recorded(one: Known) -> RecordedFinding:
        link = last.get(one.id, newest)  # a secret that was named since has a new id
        (evidence := evidence_in(link)).accepted = accepted
        group = next((its for its in evidence.groups if its.cause.id == one.id), None)
        now = as_last_known(evidence, one)
        found = as_shown(evidence, group) if group else now
        return RecordedFinding(
            finding=replace(found, title=now.title),
            state="fixed" if one.is_fixed else "accepted" if found.accepted else "open",
            reason=now.status_reason if one.reason or link != newest else "",
            about=one.cause.about,
            run=link.run if group else "",
            first_seen=run_named(first.get(one.id, link).run).created_at,
        )

    findings = sorted(
        map(recorded, known.values()),
        key=lambda one: (STATES.index(one.state), SEVERITIES.index(one.finding.severity), one.finding.id),
    )
    steps, lived_with = [], set[str]()
    for link in list(fixed)[-MOST_STEPS:]:
        run = run_named(link.run)
        if link.kind != "confirm":  # which has no acceptances of its own
            its = (one for one in accepted_in(run.settings) if one.target in ("", link.target))
            lived_with = {one.finding for one in its if not one.case}
        counts = Counter[State](
            "fixed" if is_fixed else "accepted" if id in lived_with else "open"
            for id, is_fixed in fixed[link].items()
        )
        steps.append(Step(run=run.id, kind=run.kind, at=run.created_at, counts=_each(counts)))
    steps[-1] = replace(steps[-1], counts=_each(Counter(one.state for one in findings)))
    return FindingsRecord(tuple(findings), tuple(steps), tuple(accepted))


def _each(counts: Counter[State]) -> dict[State, int]:
    return {state: counts[state] for state in STATES}
