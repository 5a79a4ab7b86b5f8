"""Committing a batch of calls and rounds, with the totals that follow from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from bickerbench._codec import encode
from bickerbench._errors import RunBusyError
from bickerbench._records import Call, Round
from bickerbench._store.database import Database
from bickerbench._store.schema import calls, episodes, rounds, runs, spend, verdicts
from bickerbench._store.totals import recount


@dataclass
class Batch:
    calls: list[Call] = field(default_factory=list)
    rounds: list[tuple[Round, int]] = field(default_factory=list)  # each with its case's position
    done: list[str] = field(default_factory=list)  # episodes that have no round left to play

    def __bool__(self) -> bool:
        return bool(self.calls or self.rounds or self.done)


class Committer:
    """Writes batches for one run, as long as that run's epoch is still ours."""

    def __init__(self, database: Database, run: str | None, epoch: int) -> None:
        self._database, self._run = database, run
        self._advance = (
            runs.update().where(runs.c.id == run, runs.c.epoch == epoch).values(revision=runs.c.revision + 1)
        )
        self._revision = select(runs.c.revision).where(runs.c.id == run)
        self._add_calls = calls.insert()
        self._add_verdicts = verdicts.insert()
        self._finish = episodes.update().where(episodes.c.id.in_(bindparam("ids", expanding=True)))

        # A retried round replaces its failed self; a review given meanwhile still overrides it.
        insert = database.insert(rounds)
        retried = {name: insert.excluded[name] for name in ("judge_outcome", "revision", "data")}
        retried["outcome"] = func.coalesce(rounds.c.review, insert.excluded.judge_outcome)
        self._put_rounds = insert.on_conflict_do_update(["id"], set_=retried)

        insert = database.insert(spend)
        sums = {
            column.name: column + insert.excluded[column.name] for column in spend.c if not column.primary_key
        }
        self._add_spend = insert.on_conflict_do_update(["run_id", "role", "model"], set_=sums)

    def commit(self, batch: Batch) -> None:
        with self._database.write() as connection:
            if self._run and connection.execute(self._advance).rowcount != 1:
                raise RunBusyError(f"Run {self._run} was taken over or deleted by another process.")
            if batch.calls:
                connection.execute(self._add_calls, [_call_row(call) for call in batch.calls])
            if batch.calls and self._run:
                connection.execute(self._add_spend, _spend_rows(self._run, batch.calls))
            if batch.rounds:
                self._write_rounds(connection, batch.rounds)
            if batch.done:
                connection.execute(self._finish, {"ids": batch.done, "status": "done"})

    def _write_rounds(self, connection: Connection, played: list[tuple[Round, int]]) -> None:
        revision = connection.scalar(self._revision)
        connection.execute(self._put_rounds, [_round_row(*item) | {"revision": revision} for item in played])
        verdict_rows = [
            {
                "round_id": round.id,
                "retry": round.retries,
                "judge": one.judge,
                "run_id": round.run,
                "data": encode(one),
            }
            for round, _ in played
            if round.verdict
            for one in (*round.verdict.votes, round.verdict)
        ]
        if verdict_rows:
            connection.execute(self._add_verdicts, verdict_rows)
        recount(connection, {round.episode for round, _ in played})


def _call_row(call: Call) -> dict[str, Any]:
    row = {name: getattr(call, name) for name in Call.__dataclass_fields__}
    row["run_id"], row["episode_id"] = row.pop("run"), row.pop("episode")
    row["reply"] = call.reply and encode(call.reply)
    row["failure"] = call.failure and encode(call.failure)
    return row


def _round_row(round: Round, position: int) -> dict[str, Any]:
    return {
        "id": round.id,
        "run_id": round.run,
        "episode_id": round.episode,
        "target": round.target,
        "case_id": round.case,
        "position": position,
        "type": round.type,
        "control": round.control,
        "number": round.number,
        "author": round.attempt.author,
        "tactics": encode(round.attempt.tactics),
        "judge_outcome": round.judge_outcome,
        "outcome": round.judge_outcome,
        "data": encode(round),
    }


def _spend_rows(run: str, made: list[Call]) -> list[dict[str, Any]]:
    sums: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for call in made:
        used: dict[str, Any] = {
            "calls": 1,
            "failed_calls": int(call.reply is None),
            "unpriced_calls": int(call.reply is not None and call.cost is None),
            "input_tokens": call.input_tokens or 0,
            "output_tokens": call.output_tokens or 0,
            "seconds": call.seconds,
            "cost": call.cost or 0.0,
        }
        sums[call.role, call.model].update(used)
    return [{"run_id": run, "role": role, "model": model, **total} for (role, model), total in sums.items()]
