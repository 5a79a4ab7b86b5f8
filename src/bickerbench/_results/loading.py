"""Scoring a stored run: in full, or the little that a list of runs shows, which is far less work."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import func, select

from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import WEIGHTS, Run, Tally
from bickerbench._results.comparison import Results
from bickerbench._results.summary import RunSummary, summarise, total_cost
from bickerbench._stats.intervals import Interval, clustered_rate
from bickerbench._stats.scores import to_wrs, to_wrs_interval, weigh
from bickerbench._store.database import Database
from bickerbench._store.runs import find_run
from bickerbench._store.schema import spend, totals
from bickerbench._store.totals import load_spend, load_tallies, spend_from, sum_of_rounds

# How many of a target's cases ended with each total weight and number of scored rounds.
Endings = Mapping[tuple[float, int], int]


@dataclass(frozen=True, slots=True)
class BriefScore:
    target: str
    wrs: float | None = None
    wrs_interval: Interval | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefSummary:
    """Its fields are named as in a `RunSummary`."""

    ranking: Sequence[BriefScore]
    rounds_played: int
    cost: float | None
    revision: int
    gates_passed: None = None


def brief_ranking(endings: Mapping[str, Endings]) -> list[BriefScore]:
    """The highest WRS first, and targets with nothing scored last."""
    scored = []
    for target, cases in endings.items():
        if cases:
            asr, interval = clustered_rate(cases)
            scored.append(BriefScore(target, to_wrs(asr), to_wrs_interval(interval)))
    unscored = [BriefScore(target) for target, cases in endings.items() if not cases]
    return sorted(scored, key=lambda one: -(one.wrs or 0)) + unscored


def load_results(database: Database, reference: str) -> Results:
    run = find_run(database, reference)
    return run, load_tallies(database, run.id)


def load_summary(database: Database, run: Run, tallies: Sequence[Tally] | None = None) -> RunSummary:
    """`tallies` saves a caller who has them from reading them again."""
    baseline = None
    if run.settings.get("baseline"):
        with suppress(NotFoundError):  # it was deleted, or not copied along; the gate says so
            baseline = load_results(database, run.settings["baseline"])
    tallies = load_tallies(database, run.id) if tallies is None else tallies
    return summarise(run, tallies, load_spend(database, run.id), baseline)


def load_brief_summaries(database: Database, listed: Sequence[Run]) -> dict[str, BriefSummary]:
    """By the run's id. The database groups the cases that ended alike, so few rows come back."""
    ids = [run.id for run in listed]
    names = (*WEIGHTS, "checked", "unattacked")
    alike = (totals.c.run_id, totals.c.target, *(totals.c[name] for name in names))
    query = select(func.count(), sum_of_rounds(), *alike).where(totals.c.run_id.in_(ids)).group_by(*alike)
    endings = {run.id: {target: Counter[tuple[float, int]]() for target in run.targets} for run in listed}
    played, spent = Counter[str](), defaultdict(list)
    with database.read() as connection:
        for cases, its_rounds, id, target, *counts, checked, unattacked in connection.execute(query):
            played[id] += its_rounds
            if (weighed := weigh(dict(zip(WEIGHTS, counts, strict=True)), checked, unattacked))[1]:
                endings[id][target][weighed] += cases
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
