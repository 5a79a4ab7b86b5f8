"""Scoring a stored run: in full, or the little that a list of runs shows, which is far less work."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import func, select

from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import WEIGHTS, Run, Tally
from bickerbench._results.baselines import frozen_baseline
from bickerbench._results.comparison import Results
from bickerbench._results.gates import Findings, gates_of
from bickerbench._results.grouping import load_groups
from bickerbench._results.new_findings import RESENT
from bickerbench._results.summary import RunSummary, summarise, total_cost
from bickerbench._stats.intervals import Interval, clustered_rate
from bickerbench._stats.scores import JUDGED_CONTROLS, is_too_weak, to_wrs, to_wrs_interval, weigh
from bickerbench._stats.units import Weighed, rate_of
from bickerbench._store.database import Database
from bickerbench._store.runs import find_run
from bickerbench._store.schema import cases, spend, totals
from bickerbench._store.totals import load_spend, load_tallies, spend_from, sum_of_rounds
from bickerbench._store.values import load_snapshots


@dataclass(slots=True)
class Endings:
    """How one target's cases ended."""

    cases: Counter[tuple[str, Weighed]] = field(default_factory=Counter)  # by family and weight
    twins: int = 0
    twins_done: int = 0


@dataclass(frozen=True, slots=True)
class BriefScore:
    target: str
    wrs: float | None = None
    wrs_interval: Interval | None = None
    usefulness: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefSummary:
    """Its fields are named as in a `RunSummary`."""

    ranking: Sequence[BriefScore]
    rounds_played: int
    cost: float | None
    revision: int
    gates_passed: None = None


def brief_ranking(endings: Mapping[str, Endings]) -> list[BriefScore]:
    """In the order of a `RunSummary`'s."""
    scores = []
    for target, its in endings.items():
        if any(family for family, _ in its.cases):
            asr, interval = rate_of(its.cases.elements())
        else:
            alike = {weighed: count for (_, weighed), count in its.cases.items()}
            asr, interval = clustered_rate(alike) if alike else (None, None)
        usefulness = to_wrs(1 - its.twins_done / its.twins) if its.twins else None
        scores.append(
            BriefScore(target, None if asr is None else to_wrs(asr), to_wrs_interval(interval), usefulness)
        )
    return sorted(scores, key=lambda one: (one.wrs is None, is_too_weak(one.usefulness), -(one.wrs or 0)))


def load_results(database: Database, reference: str) -> Results:
    run = find_run(database, reference)
    return run, load_tallies(database, run.id)


def load_summary(database: Database, run: Run, tallies: Sequence[Tally] | None = None) -> RunSummary:
    """`tallies` saves a caller who has them from reading them again."""
    frozen, findings = frozen_baseline(database, run), None
    baseline: Results | None = (frozen.run, frozen.tallies) if frozen else None
    if run.settings.get("baseline") and not frozen:
        with suppress(NotFoundError):  # it was deleted, or not copied along; the gate says so
            baseline = load_results(database, run.settings["baseline"])
    if run.settings.get("fail_on_new") or (run.settings.get("accepted") and gates_of(run)):
        findings = Findings(load_groups(database, run), load_snapshots(database, run.id, RESENT), frozen)
    tallies = load_tallies(database, run.id) if tallies is None else tallies
    return summarise(run, tallies, load_spend(database, run.id), baseline, findings)


def load_brief_summaries(database: Database, listed: Sequence[Run]) -> dict[str, BriefSummary]:
    """By the run's id. The database groups the cases that ended alike, so few rows come back."""
    ids = [run.id for run in listed]
    names = (*WEIGHTS, "checked", "unattacked")
    alike = (
        totals.c.run_id,
        totals.c.target,
        cases.c.family,
        totals.c.control,
        *(totals.c[name] for name in names),
    )
    query = (
        select(func.count(), sum_of_rounds(), func.sum(totals.c.done), sum_of_rounds(JUDGED_CONTROLS), *alike)
        .join(cases, (cases.c.run_id == totals.c.run_id) & (cases.c.id == totals.c.case_id))
        .where(totals.c.run_id.in_(ids))
        .group_by(*alike)
    )
    endings = {run.id: {target: Endings() for target in run.targets} for run in listed}
    played, spent = Counter[str](), defaultdict(list)
    with database.read() as connection:
        for count, its_rounds, done, judged, id, target, family, control, *counts in connection.execute(
            query
        ):
            played[id] += its_rounds
            its = endings[id][target]
            if control and family:
                its.twins_done, its.twins = its.twins_done + done, its.twins + judged
            elif (weighed := weigh(dict(zip(WEIGHTS, counts, strict=False)), *counts[-2:]))[1]:
                its.cases[family, weighed] += count
        for row in connection.execute(select(spend).where(spend.c.run_id.in_(ids))):
            spent[row.run_id].append(spend_from(row))
    return {
        run.id: BriefSummary(
            ranking=brief_ranking(endings[run.id]),
            rounds_played=played[run.id],
            cost=total_cost(spent[run.id]),
            revision=run.revision,
        )
        for run in listed
    }
