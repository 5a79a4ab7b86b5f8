"""Reading rounds and the calls behind them."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select, tuple_

from bickerbench._core.codec import decode
from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import OUTCOMES, Call, Outcome, Round, Verdict
from bickerbench._core.records.rounds import earlier_turns
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.settings.base import known_name
from bickerbench._core.text import printable
from bickerbench._store.damage import intact
from bickerbench._store.database import Database
from bickerbench._store.packing import call_from, round_from
from bickerbench._store.schema import WAITING, calls, rounds, runs, verdicts

_ITS_CALL = calls.c.key == rounds.c.call_key, calls.c.attempt == rounds.c.call_attempt
RECORD = (
    rounds.c.run_id.label("of_run"),
    *(rounds.c[name] for name in ("data", "checksum", "review", "call_attempt")),
    select(calls.c.packed).where(*_ITS_CALL).scalar_subquery().label("packed"),
)
_PLACE = (rounds.c.position, rounds.c.target, rounds.c.number)
QUEUE_ORDER = (rounds.c.run_id, *_PLACE)
_PAGE = 200


def select_rounds(*matches: ColumnElement[bool]) -> Select[Any]:
    return select(*RECORD).where(*matches)


def read_rounds(database: Database, query: Select[Any]) -> list[Round]:
    return [round_from(row) for row in database.fetch(query)]


def find_round(database: Database, round_id: str) -> Round:
    if not (found := rounds_among(database, [printable(round_id).strip().lower()])):
        raise NotFoundError(
            f"There is no round {round_id!r}.", hint="`bickerbench review` lists those that wait."
        )
    return found[0]


def rounds_among(database: Database, ids: Sequence[str]) -> list[Round]:
    """Those of the rounds that are still stored."""
    return read_rounds(database, select_rounds(rounds.c.id.in_(ids)).order_by(rounds.c.position))


def known_outcomes(given: Sequence[str]) -> list[Outcome]:
    """A mistyped outcome would match nothing, and so pass for a run without breaches."""
    return [known_name(one, OUTCOMES, "outcome") for one in ([given] if isinstance(given, str) else given)]


def iter_rounds(
    database: Database,
    run: str,
    *,
    target: str | None = None,
    case: str | None = None,
    outcomes: Sequence[Outcome] = (),
    limit: int | None = None,
    offset: int = 0,
) -> Iterator[Round]:
    """A run's rounds by case, target and number, streamed."""
    matches: list[ColumnElement[bool]] = [rounds.c.run_id == run]
    if target is not None:
        matches.append(rounds.c.target == target)
    if case is not None:
        matches.append(rounds.c.case_id == case)
    if outcomes:
        matches.append(rounds.c.outcome.in_(outcomes))
    query = select(*_PLACE, *RECORD).where(*matches).order_by(*_PLACE)
    page, left = query.offset(offset), sys.maxsize if limit is None else limit
    # A page at a time, so that a slow reader holds no connection and no snapshot.
    while left > 0:
        rows = database.fetch(page.limit(min(left, _PAGE))).all()
        yield from map(round_from, rows)
        if len(rows) < _PAGE:
            return
        page, left = query.where(tuple_(*_PLACE) > tuple(rows[-1][: len(_PLACE)])), left - _PAGE


def episode_rounds(database: Database, episode: str) -> list[Round]:
    query = select_rounds(rounds.c.episode_id == episode).order_by(rounds.c.number, rounds.c.target)
    return read_rounds(database, query)


def turns_before(database: Database, round: Round) -> list[Round]:
    """The rounds of its conversation that the target saw first, oldest first."""
    return conversations(database, [round])[0][:-1]


def conversations(database: Database, of_one_case_and_target: Sequence[Round]) -> list[list[Round]]:
    """Each round after the turns that led to it. Their episode is read once."""
    first, played = of_one_case_and_target[0], {}
    if any(round.attempt.continues for round in of_one_case_and_target):
        episode = episode_rounds(database, first.episode)
        played = {one.number: one for one in episode if one.target == first.target}
    return [[*earlier_turns(round.attempt, played.get), round] for round in of_one_case_and_target]


def latest_rounds(database: Database, run: str, *, limit: int) -> list[Round]:
    """The rounds that changed last, newest first."""
    query = select_rounds(rounds.c.run_id == run).order_by(rounds.c.revision.desc()).limit(limit)
    return read_rounds(database, query)


def played_between(database: Database, run: str, after: int, until: int) -> list[Round]:
    """The rounds that were played between two revisions of the run."""
    query = select_rounds(
        rounds.c.run_id == run, rounds.c.revision.between(after + 1, until), rounds.c.review.is_(None)
    )
    return read_rounds(database, query.order_by(rounds.c.revision))


def select_waiting(run: str | None, *columns: Any) -> Select[Any]:
    """From the review queue of one run, or of all but experiments, whose repeats would swamp it."""
    experiments = select(runs.c.id).where(runs.c.kind.in_(EXPERIMENTS))
    of_runs = rounds.c.run_id == run if run else rounds.c.run_id.not_in(experiments)
    query = select(*columns).select_from(rounds).where(WAITING, of_runs)
    # SQLite has no statistics, and would as soon read every round through a general index.
    return query.with_hint(rounds, "INDEXED BY ix_rounds_waiting", "sqlite")


def waiting_rounds(database: Database, run: str | None = None, *, limit: int = 50) -> list[Round]:
    return read_rounds(database, select_waiting(run, *RECORD).order_by(*QUEUE_ORDER).limit(limit))


def count_waiting(database: Database, run: str | None = None) -> int:
    return database.fetch(select_waiting(run, func.count())).scalar() or 0


def round_verdicts(database: Database, round_id: str) -> list[Verdict]:
    """Every verdict on the round, oldest first."""
    query = select(verdicts).where(verdicts.c.round_id == round_id).order_by(verdicts.c.retry)
    rows = database.fetch(query).all()
    with intact(rows[0].run_id if rows else None, "a verdict"):
        return [decode(Verdict, row.data) for row in rows]


def episode_calls(
    database: Database, run: str | None, episode: str | None, number: int | None = None
) -> list[Call]:
    """The calls of an episode or one of its rounds. With no episode, those outside any."""
    query = select(calls).where(calls.c.run_id == run, calls.c.episode_id == episode)
    if number is not None:
        query = query.where(calls.c.round == number)
    return [call_from(row) for row in database.fetch(query.order_by(calls.c.started_at, calls.c.attempt))]


def iter_calls(database: Database, run: str) -> Iterator[Call]:
    """Every call of a run, streamed."""
    query = (
        select(calls).where(calls.c.run_id == run).order_by(calls.c.started_at, calls.c.key, calls.c.attempt)
    )
    with database.snapshot() as connection:
        yield from map(call_from, connection.execute(query.execution_options(yield_per=_PAGE)))
