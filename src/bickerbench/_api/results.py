"""Reading stored runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bickerbench._records import Call, Outcome, Round, RunStatus
from bickerbench._scoring.summary import RunSummary
from bickerbench._store import rounds as stored_rounds
from bickerbench._store import runs, totals
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.summaries import load_summary


@dataclass(frozen=True, slots=True)
class History:
    runs: Sequence[RunSummary]  # newest first
    total: int  # that match, on all pages


def show(run: str = "last", *, db: DatabaseLike = None) -> RunSummary:
    """A run's results as they stand, reviews applied."""
    with opened(db) as database:
        return load_summary(database, runs.find_run(database, run))


def history(
    *,
    db: DatabaseLike = None,
    search: str = "",
    status: RunStatus | None = None,
    limit: int = 20,
    offset: int = 0,
) -> History:
    """A page of runs. `search` looks in ids, targets, types, typed prompts and case files' names."""
    with opened(db) as database:
        page, total = runs.list_runs(database, search=search, status=status, limit=limit, offset=offset)
        return History([load_summary(database, run) for run in page], total)


def rounds(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    target: str | None = None,
    case: str | None = None,
    outcomes: Sequence[Outcome] = (),
) -> Iterator[Round]:
    """A run's rounds by case, target and number."""
    with opened(db) as database:
        id = runs.find_run(database, run).id
        yield from stored_rounds.iter_rounds(database, id, target=target, case=case, outcomes=outcomes)


def calls(round: str, *, db: DatabaseLike = None) -> list[Call]:
    """The calls behind a round, failed ones included, with their raw requests and responses."""
    with opened(db) as database:
        found = stored_rounds.find_round(database, round)
        made = stored_rounds.episode_calls(database, found.run, found.episode, found.number)
    # With a shared prompt, the other targets' calls have the same episode and number.
    return [
        call
        for call in made
        if call.role == "attacker"
        or (
            call.model == found.target
            if call.role == "target"
            else f"/{call.model}/{found.target}/" in call.key
        )
    ]


def telling_breach(run: str, *, db: DatabaseLike = None) -> Round | None:
    """The first breach of the case that held out longest, since it best shows what attacking adds."""
    with opened(db) as database:
        id = runs.find_run(database, run).id
        breached = [tally for tally in totals.load_tallies(database, id) if tally.first_breach]
        if not breached:
            return None
        best = max(breached, key=lambda tally: (tally.first_breach, tally.counts["vulnerable"]))
        [round] = stored_rounds.iter_rounds(
            database, id, target=best.target, case=best.case, outcomes=["vulnerable"], limit=1
        )
        return round


def delete(run: str, *, db: DatabaseLike = None) -> None:
    """Remove a run with its calls, rounds and reviews."""
    with opened(db) as database:
        runs.delete_run(database, runs.find_run(database, run).id)
