"""Reading stored runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from bickerbench._config.base import known_name, suggest
from bickerbench._errors import InputError
from bickerbench._records import Call, Outcome, Round, Run, RunStatus
from bickerbench._scoring.summary import RunSummary
from bickerbench._store import rounds as stored_rounds
from bickerbench._store import runs, totals
from bickerbench._store.database import Database, DatabaseLike, opened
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
    status = status and known_name(status, get_args(RunStatus), "status")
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
    """A run's rounds by case, target and number. A filter that could match nothing is an error."""
    wanted = stored_rounds.known_outcomes(outcomes)
    with opened(db) as database:
        found = runs.find_run(database, run)
        check_filters(database, found, target, case)

    def streamed() -> Iterator[Round]:
        with opened(db) as database:
            yield from stored_rounds.iter_rounds(
                database, found.id, target=target, case=case, outcomes=wanted
            )

    return streamed()


def check_filters(database: Database, run: Run, target: str | None, case: str | None) -> None:
    if target is not None and target not in run.targets:
        raise InputError(
            f"Run {run.id} has no target {target!r}. {suggest(target, list(run.targets))}", field="target"
        )
    if case is not None and not runs.load_cases(database, run.id, [case]):
        raise InputError(f"Run {run.id} has no case {case!r}.", field="case")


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
