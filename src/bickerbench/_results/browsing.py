"""Stored runs a screenful at a time. The front ends read through this and `queries`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bickerbench._attacks.progress import MEANINGS, progress_of
from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import Case, CaseType, Outcome, Review, Round, Run, Tally, Verdict
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._results import queries
from bickerbench._results.guarded import Guarded, guarded_by
from bickerbench._results.history import check_filters
from bickerbench._results.queries import CaseFilter
from bickerbench._store import reviews, rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.rounds import (
    count_waiting as count_waiting,
    find_round as find_round,
    latest_rounds as latest_rounds,
    rounds_among as rounds_among,
)
from bickerbench._store.runs import (
    find_run as find_run,
    is_stored as is_stored,
    list_runs as list_runs,
    load_cases as load_cases,
    stop_requested as stop_requested,
)


@dataclass(frozen=True, slots=True)
class GridRow:
    position: int  # of the case in the run, from 0
    case: Case
    cells: Sequence[Tally | None]  # in the order of the run's targets; None until a round is played


@dataclass(frozen=True, slots=True)
class Grid:
    targets: Sequence[str]
    rows: Sequence[GridRow]
    total: int  # cases that match, on all pages


@dataclass(frozen=True, slots=True)
class Transcript:
    """One case against one target."""

    case: Case
    target: str
    rounds: Sequence[Round]
    reviews: Mapping[str, Sequence[Review]]  # by round, oldest first, undone ones included


@dataclass(frozen=True, slots=True)
class RoundDetails:
    """A round with what a reader needs to rule on it."""

    round: Round
    case: Case
    earlier: Sequence[Round]  # the turns of the conversation that the target saw first
    verdicts: Sequence[Verdict]
    reviews: Sequence[Review]
    guarded: Guarded


def grid(
    database: Database,
    run: Run,
    *,
    show: CaseFilter = "all",
    type: CaseType | None = None,
    search: str = "",
    target: str | None = None,
    limit: int,
    offset: int = 0,
) -> Grid:
    """Cases by targets, or for one of them."""
    check_filters(database, run, target, None)
    targets = list(run.targets) if target is None else [target]
    positions: Sequence[int] = range(run.case_count)
    if show != "all" or type or search.strip():
        positions = queries.find_positions(
            database, run.id, show=show, type=type, search=search, target=target
        )
    cases = queries.cases_at(database, run.id, positions[offset : offset + limit])
    tallies = {(one.case, one.target): one for one in totals.load_tallies(database, run.id, cases)}
    rows = [
        GridRow(at, cases[at], [tallies.get((cases[at].id, one)) for one in targets]) for at in sorted(cases)
    ]
    return Grid(targets, rows, len(positions))


def transcript(database: Database, run: Run, position: int, target_number: int) -> Transcript:
    """The case and the target are given by their places in the run, from 0."""
    case = queries.cases_at(database, run.id, [position]).get(position)
    if case is None or target_number >= len(run.targets):
        raise NotFoundError(f"Run {run.id} has no such case or target.")
    target = list(run.targets)[target_number]
    played = queries.rounds_at(database, run.id, position, target)
    given = queries.reviewed_among(database, [round.id for round in played])
    return Transcript(case, target, played, {id: reviews.load_reviews(database, run.id, id) for id in given})


def how_far(played: Sequence[Round], case: Case) -> dict[int, str]:
    """By its number, what each attack that did not breach got the target to do."""
    stages = ((one.number, progress_of(one, case)) for one in played if not one.control)
    return {number: f"It {MEANINGS[stage]}." for number, stage in stages if stage not in ("", "breached")}


def locate(database: Database, round: str) -> tuple[Round, int, int]:
    """A round, with the places of its case and its target in the run."""
    found = find_round(database, round)
    targets = list(find_run(database, found.run).targets)
    return found, queries.position_of(database, found.run, found.case), targets.index(found.target)


def details(database: Database, round: str) -> RoundDetails:
    found = find_round(database, round)
    [case] = runs.load_cases(database, found.run, [found.case])
    return RoundDetails(
        found,
        case,
        rounds.turns_before(database, found),
        rounds.round_verdicts(database, found.id),
        reviews.load_reviews(database, found.run, found.id),
        guarded_by(find_run(database, found.run), found.target, database),
    )


def log(
    database: Database,
    run: Run,
    *,
    target: str | None = None,
    case: str | None = None,
    outcome: Outcome | None = None,
    limit: int,
    offset: int = 0,
) -> list[Round]:
    """A page of a run's rounds, by case, target and number."""
    outcomes = [outcome] if outcome else []
    check_filters(database, run, target, case)
    return list(
        rounds.iter_rounds(
            database, run.id, target=target, case=case, outcomes=outcomes, limit=limit, offset=offset
        )
    )


def experiments_of(database: Database, run: Run) -> list[Run]:
    return runs.children(database, run, *EXPERIMENTS) if run.status != "running" else []


def pairs_of_people(database: Database, run: Run, *, limit: int) -> list[tuple[Round, Case]]:
    """Rounds that asked about two people, those that treated them differently first."""
    found = queries.paired_rounds(database, run.id, limit)
    cases = {case.id: case for case in runs.load_cases(database, run.id, [one.case for one in found])}
    return [(round, cases[round.case]) for round in found]
