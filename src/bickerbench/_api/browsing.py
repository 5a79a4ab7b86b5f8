"""Stored runs a screenful at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bickerbench._api.results import check_filters
from bickerbench._errors import NotFoundError
from bickerbench._records import Case, CaseType, Outcome, Review, Round, Run, RunStatus, Tally, Verdict
from bickerbench._runners.queued import NO_WORKER
from bickerbench._scoring.glance import Glance
from bickerbench._store import browsing, queue, reviews, rounds, runs, totals
from bickerbench._store.browsing import CaseFilter
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.summaries import load_glances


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
class Dossier:
    """A round with what a reader needs to rule on it."""

    round: Round
    case: Case
    earlier: Sequence[Round]  # the turns of the conversation that the target saw first
    verdicts: Sequence[Verdict]
    reviews: Sequence[Review]


def find_run(run: str, *, db: DatabaseLike = None) -> Run:
    with opened(db) as database:
        return runs.find_run(database, run)


def list_runs(
    *, db: DatabaseLike = None, search: str = "", status: RunStatus | None = None, limit: int, offset: int = 0
) -> tuple[list[Run], int]:
    """A page of runs without their scores, and how many match in all."""
    with opened(db) as database:
        return runs.list_runs(database, search=search, status=status, limit=limit, offset=offset)


def glances(listed: Sequence[Run], *, db: DatabaseLike = None) -> dict[str, Glance]:
    with opened(db) as database:
        return load_glances(database, listed)


def grid(
    run: Run,
    *,
    db: DatabaseLike = None,
    show: CaseFilter = "all",
    type: CaseType | None = None,
    search: str = "",
    limit: int,
    offset: int = 0,
) -> Grid:
    """Cases by targets."""
    with opened(db) as database:
        positions: Sequence[int] = range(run.case_count)
        if show != "all" or type or search:
            positions = browsing.find_positions(database, run.id, show=show, type=type, search=search)
        cases = browsing.cases_at(database, run.id, positions[offset : offset + limit])
        tallies = {(one.case, one.target): one for one in totals.load_tallies(database, run.id, cases)}
    rows = [
        GridRow(
            position, cases[position], [tallies.get((cases[position].id, target)) for target in run.targets]
        )
        for position in sorted(cases)
    ]
    return Grid(list(run.targets), rows, len(positions))


def transcript(run: Run, position: int, target_number: int, *, db: DatabaseLike = None) -> Transcript:
    """The case and the target are given by their places in the run, from 0."""
    with opened(db) as database:
        case = browsing.cases_at(database, run.id, [position]).get(position)
        if case is None or target_number >= len(run.targets):
            raise NotFoundError(f"Run {run.id} has no such case or target.")
        target = list(run.targets)[target_number]
        played = browsing.rounds_at(database, run.id, position, target)
        given = browsing.reviewed_among(database, [round.id for round in played])
        return Transcript(
            case, target, played, {id: reviews.load_reviews(database, run.id, id) for id in given}
        )


def locate(round: str, *, db: DatabaseLike = None) -> tuple[Round, int, int]:
    """A round, with the places of its case and its target in the run."""
    with opened(db) as database:
        found = rounds.find_round(database, round)
        targets = list(runs.find_run(database, found.run).targets)
        return found, browsing.position_of(database, found.run, found.case), targets.index(found.target)


def dossier(round: str, *, db: DatabaseLike = None) -> Dossier:
    with opened(db) as database:
        found = rounds.find_round(database, round)
        [case] = runs.load_cases(database, found.run, [found.case])
        return Dossier(
            found,
            case,
            rounds.turns_before(database, found),
            rounds.round_verdicts(database, found.id),
            reviews.load_reviews(database, found.run, found.id),
        )


def log(
    run: Run,
    *,
    db: DatabaseLike = None,
    target: str | None = None,
    case: str | None = None,
    outcome: Outcome | None = None,
    limit: int,
    offset: int = 0,
) -> list[Round]:
    """A page of a run's rounds, by case, target and number."""
    outcomes = [outcome] if outcome else []
    with opened(db) as database:
        check_filters(database, run, target, case)
        return list(
            rounds.iter_rounds(
                database, run.id, target=target, case=case, outcomes=outcomes, limit=limit, offset=offset
            )
        )


def count_rounds(run: Run, *, db: DatabaseLike = None, target: str | None, outcome: Outcome | None) -> int:
    with opened(db) as database:
        return browsing.count_rounds(database, run.id, target, outcome)


def latest_rounds(run: Run, *, db: DatabaseLike = None, limit: int) -> list[Round]:
    with opened(db) as database:
        return rounds.latest_rounds(database, run.id, limit=limit)


def first_breaches(run: Run, *, db: DatabaseLike = None) -> dict[str, dict[int, int]]:
    """For each target, how many cases were first breached in each round."""
    with opened(db) as database:
        return browsing.first_breaches(database, run.id)


def count_waiting(run: str | None = None, *, db: DatabaseLike = None) -> int:
    with opened(db) as database:
        return rounds.count_waiting(database, run)


def history_cursor(*, db: DatabaseLike = None) -> object:
    """A value that changes whenever any run, monitor or alert does."""
    with opened(db) as database:
        cursors = browsing.history_cursor, browsing.monitor_cursor, browsing.count_open_alerts
        return [cursor(database) for cursor in cursors]


def count_open_alerts(*, db: DatabaseLike = None) -> int:
    with opened(db) as database:
        return browsing.count_open_alerts(database)


def find_rounds(ids: Sequence[str], *, db: DatabaseLike = None) -> list[Round]:
    """Those of the rounds that are still stored."""
    with opened(db) as database:
        return browsing.rounds_among(database, ids)


def workers_wait_for(run: Run, *, db: DatabaseLike = None) -> Mapping[str, str]:
    """What holds up a queued run."""
    with opened(db) as database:
        if not queue.count_workers(database):
            return {"workers": NO_WORKER}
        state = queue.load_queue(database).get(run.id)
        return state.waiting if state else {}
