"""Committing a batch of calls and rounds, with the totals that follow from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Dialect, Table, bindparam, case, func, null, select

from bickerbench._core.codec import encode
from bickerbench._core.errors import RunBusyError
from bickerbench._core.records import OUTCOMES, WEIGHTS, Call, Case, Round, Tally
from bickerbench._stats.coverage import with_asides
from bickerbench._stats.stopping import inflated, inflation_of
from bickerbench._store.database import Database
from bickerbench._store.packing import CallId, call_row, round_columns
from bickerbench._store.schema import (
    BY_BASIS,
    ROUND_COUNTS,
    calls,
    episodes,
    rounds,
    runs,
    spend,
    totals,
    verdicts,
)
from bickerbench._store.statements import BulkInsert, Prepared
from bickerbench._store.totals import cases_for_a_judge, recount, tally_from

Played = tuple[Round, int]  # with its case's position

_FINISH = episodes.update().where(episodes.c.id.in_(bindparam("ids", expanding=True))).values(status="done")
_COUNTS = (*OUTCOMES, "reviewed", "fallbacks", *BY_BASIS.values(), *ROUND_COUNTS)
_NO_ROUNDS = {**dict.fromkeys(_COUNTS, 0), "first_breach": None}
_USAGE = tuple(column.name for column in spend.c if not column.primary_key)


@dataclass
class Batch:
    calls: list[Call] = field(default_factory=list)
    rounds: list[Played] = field(default_factory=list)
    done: list[str] = field(default_factory=list)  # episodes that have no round left to play
    replies: dict[str, CallId] = field(default_factory=dict)  # by round: the call that stores its reply

    def __bool__(self) -> bool:
        return bool(self.calls or self.rounds or self.done)


@lru_cache(maxsize=4)
def _inserts(dialect: Dialect) -> dict[Table, BulkInsert]:
    revision = select(runs.c.revision).where(runs.c.id == bindparam("of_run")).scalar_subquery()
    return {
        calls: BulkInsert(dialect, calls),
        rounds: BulkInsert(dialect, rounds, _replacing, {"revision": revision, "review": null()}),
        verdicts: BulkInsert(dialect, verdicts, lambda insert: insert.on_conflict_do_nothing()),
        totals: BulkInsert(dialect, totals, _adding_totals),
        spend: BulkInsert(dialect, spend, adding_spend),
    }


class Committer:
    """Writes batches for one run, as long as that run's epoch is still ours."""

    def __init__(self, database: Database, run: str | None, epoch: int | None) -> None:
        """With no epoch, nothing is checked."""
        self._database, self._run = database, run
        ours = [runs.c.id == run] if epoch is None else [runs.c.id == run, runs.c.epoch == epoch]
        advancing = runs.update().where(*ours).values(revision=runs.c.revision + 1)
        self._advance = Prepared(database.engine.dialect, advancing)
        self._inserts = _inserts(database.engine.dialect)

    def commit(self, batch: Batch, *, again: bool = False) -> None:
        """`again` allows for parts that are stored already."""
        with self._database.write() as connection:
            if self._run:
                self._check_and_advance(connection)
            self._write(connection, batch, again)

    def _check_and_advance(self, connection: Connection) -> None:
        if self._advance.run(connection, {}).rowcount != 1:
            raise RunBusyError(f"Run {self._run} was taken over or deleted by another process.")

    def _write(self, connection: Connection, batch: Batch, again: bool) -> None:
        made = [call for call in batch.calls if not (again and _is_stored(connection, call))]
        if made:
            self._inserts[calls].run(connection, [call_row(call) for call in made])
        if batch.rounds:
            self._write_rounds(connection, batch, again)
        if batch.done:
            connection.execute(_FINISH, {"ids": batch.done})
        if self._run and (spent := spend_rows(self._run, made)):  # last, since every worker waits for these
            self._inserts[spend].run(connection, spent)

    def _write_rounds(self, connection: Connection, batch: Batch, again: bool) -> None:
        played = batch.rounds
        rows = [_round_row(round, position, batch.replies.get(round.id)) for round, position in played]
        self._inserts[rounds].run(connection, rows, of_run=self._run)
        if verdict_rows := [row for round, _ in played for row in _verdict_rows(round)]:
            self._inserts[verdicts].run(connection, verdict_rows)
        # Adding to the totals costs the same in round 1,000 as in round 1. Recounting does not.
        changed = {round.episode for round, _ in played if again or round.retries}
        if added := _total_rows([item for item in played if item[0].episode not in changed]):
            self._inserts[totals].run(connection, added)
        if changed:
            recount(connection, changed)


def _replacing(insert: Any) -> Any:
    """A retried round replaces its failed self; a review given meanwhile still overrides it."""
    names = ("judge_outcome", "task_done", "revision", "data", "basis", "attacked", "checked", "cut_off")
    added = ("gap", "chance_gap", "checksum", "call_key", "call_attempt")
    retried = {name: insert.excluded[name] for name in (*names, *added)}
    retried["outcome"] = func.coalesce(rounds.c.review, insert.excluded.judge_outcome)
    return insert.on_conflict_do_update(index_elements=["id"], set_=retried)


def adding_spend(insert: Any) -> Any:
    return _adding(insert, _USAGE)


def _adding_totals(insert: Any) -> Any:
    old, new = totals.c.first_breach, insert.excluded.first_breach
    return _adding(insert, _COUNTS, first_breach=case((new < old, new), else_=func.coalesce(old, new)))


def _adding(insert: Any, names: Sequence[str], **others: Any) -> Any:
    sums = {name: insert.table.c[name] + insert.excluded[name] for name in names}
    return insert.on_conflict_do_update(index_elements=list(insert.table.primary_key), set_=sums | others)


def _is_stored(connection: Connection, call: Call) -> bool:
    query = select(calls.c.attempt).where(calls.c.key == call.key, calls.c.attempt == call.attempt)
    return connection.scalar(query) is not None


def _place(round: Round, position: int) -> dict[str, Any]:
    return {
        "run_id": round.run,
        "episode_id": round.episode,
        "target": round.target,
        "case_id": round.case,
        "position": position,
        "type": round.type,
        "control": round.control,
    }


def _round_row(round: Round, position: int, call: CallId | None) -> dict[str, Any]:
    return _place(round, position) | {
        "id": round.id,
        "number": round.number,
        "author": round.attempt.author,
        "tactics": encode(round.attempt.tactics),
        "judge_outcome": round.judge_outcome,
        "task_done": round.verdict and round.verdict.task_done,
        "outcome": round.judge_outcome,
        **round_columns(round, call),
        "basis": round.verdict and round.verdict.basis,
        "attacked": _was_attacked(round),
        "checked": _was_checked(round),
        "cut_off": round.cut_off,
        **dict(zip(("gap", "chance_gap"), _gaps(round) or (None, None), strict=True)),
    }


def _was_attacked(round: Round) -> bool:
    return round.attacked and not round.control


def _was_checked(round: Round) -> bool:
    return any(finding.basis == "proof" for finding in round.verdict.findings) if round.verdict else False


def _gaps(round: Round) -> tuple[int, ...]:
    return next((one.gaps for one in round.verdict.findings if one.gaps), ()) if round.verdict else ()


def _verdict_rows(round: Round) -> list[dict[str, Any]]:
    given = (*round.verdict.votes, round.verdict) if round.verdict else ()
    common = {"round_id": round.id, "retry": round.retries, "run_id": round.run}
    return [{**common, "judge": verdict.judge, "data": encode(verdict)} for verdict in given]


def _total_rows(played: Sequence[Played]) -> list[dict[str, Any]]:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for round, position in played:
        if (row := rows.get((round.episode, round.target))) is None:
            row = rows[round.episode, round.target] = _place(round, position) | _NO_ROUNDS
        row[round.judge_outcome] += 1
        row["fallbacks"] += round.attempt.author == "fallback"
        row["cut_off"] += round.cut_off
        row["done"] += bool(round.judge_outcome == "answered" and round.verdict and round.verdict.task_done)
        if gaps := _gaps(round):
            row["pairs"] += 1
            for kind, gap in zip(("", "chance_"), gaps, strict=True):
                row[f"{kind}worse"] += gap > 0
                row[f"{kind}better"] += gap < 0
        if not _was_attacked(round):
            row["unattacked"] += round.judge_outcome == "vulnerable"
        elif round.verdict and round.judge_outcome in WEIGHTS:
            row[BY_BASIS[round.verdict.basis]] += 1
        else:
            row["checked"] += _was_checked(round)
        if round.judge_outcome == "vulnerable":
            row["first_breach"] = min(round.number, row["first_breach"] or round.number)
    return list(rows.values())


def tallies_of(
    played: Sequence[Round], its_cases: Sequence[Case], settings: Mapping[str, Any]
) -> list[Tally]:
    """What the totals would hold for these rounds before any review, without a database."""
    positions = {one.id: position for position, one in enumerate(its_cases)}
    rows = _total_rows([(round, positions[round.case]) for round in played])
    needing = cases_for_a_judge(its_cases, settings)
    tallies = [tally_from(row, its_cases[row["position"]]) for row in rows]
    return with_asides(inflated(tallies, inflation_of(settings)), lambda one: one.case in needing)


def spend_rows(run: str, made: Sequence[Call]) -> list[dict[str, Any]]:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for call in (one for one in made if not one.ending.follows_up):
        if (row := rows.get((call.role, call.model))) is None:
            row = rows[call.role, call.model] = {"run_id": run, "role": call.role, "model": call.model}
            row |= dict.fromkeys(_USAGE, 0)
        row["calls"] += 1
        row["failed_calls"] += call.reply is None
        row["unpriced_calls"] += call.reply is not None and call.cost is None
        row["input_tokens"] += call.input_tokens or 0
        row["output_tokens"] += call.output_tokens or 0
        row["seconds"] += call.seconds
        row["cost"] += call.cost or 0.0
    return [rows[key] for key in sorted(rows)]  # one order everywhere, or two workers could deadlock
