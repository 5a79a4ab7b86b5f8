"""Runs that workers play (PostgreSQL only).

Our rows say what is left to do. Procrastinate's jobs only hand it out, so losing a job loses nothing:
the sweep gives every unfinished episode without a live job a new one.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Double, exists, func, select, text

from bickerbench._core.codec import encode
from bickerbench._core.errors import InputError
from bickerbench._core.records import RunStatus
from bickerbench._store.database import Database
from bickerbench._store.layout import lock_layout
from bickerbench._store.runs import record_ending, start_epoch, touch_run
from bickerbench._store.schema import episodes, queued_runs, runs

QUEUE = "bickerbench"
TASK = "play_episode"
STALL_SECONDS = 20.0  # a worker that is silent for this long loses its episodes
SWEEP_SECONDS = 0.9  # between two sweeps of one run, whoever makes them
MAX_JOBS = 20_000  # of one run at a time

_NOW = func.extract("epoch", func.clock_timestamp()).cast(Double)
_SWEEP_DUE = queued_runs.c.swept_at < _NOW - SWEEP_SECONDS
_OF_RUN = f"queue_name = '{QUEUE}' AND args->>'run' = :run"

_QUEUED_RUNS = select(
    runs.c.id, runs.c.epoch, runs.c.stop_requested, queued_runs.c.waiting, _SWEEP_DUE.label("due")
).join(queued_runs, queued_runs.c.run_id == runs.c.id)
_DROP_STALLED = text(f"""
    DELETE FROM procrastinate_jobs job
    WHERE {_OF_RUN} AND status = 'doing'
      AND NOT EXISTS (
        SELECT FROM procrastinate_workers worker
        WHERE worker.id = job.worker_id AND last_heartbeat > now() - make_interval(secs => :stall))
""")
_DROP_WAITING = text(f"DELETE FROM procrastinate_jobs WHERE {_OF_RUN} AND status = 'todo'")
_ANY_JOB = text(f"SELECT EXISTS (SELECT FROM procrastinate_jobs WHERE {_OF_RUN})")

# Early cases go first, so that a small run is not stuck behind a large one.
_ADD_JOBS = text(f"""
    WITH pending AS (
        SELECT id, position, owner, md5(run_id || targets) AS lane FROM episodes
        WHERE run_id = :run AND status = 'pending' ORDER BY position, id LIMIT :limit
    ), added AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, args)
        SELECT '{QUEUE}', '{TASK}', -position,
            jsonb_build_object('run', CAST(:run AS text), 'episode', id, 'lane', lane)
        FROM pending
        WHERE NOT EXISTS (SELECT FROM procrastinate_jobs job WHERE job.id = CAST(pending.owner AS bigint))
        RETURNING id, args->>'episode' AS episode
    )
    UPDATE episodes SET owner = added.id FROM added WHERE episodes.id = added.episode
""")
_WORKERS = text(
    "SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - make_interval(secs => :stall)"
)


@dataclass(frozen=True, slots=True)
class QueuedRun:
    epoch: int
    stopping: bool
    waiting: Mapping[str, str]
    needs_sweep: bool


def install_queue(database: Database) -> None:
    """Create Procrastinate's tables, unless they are there."""
    if database.path:
        raise InputError(
            "Workers need PostgreSQL. Give --db postgresql://USER@HOST/NAME, or set BICKERBENCH_DB.",
            field="db",
        )
    with database.write() as connection:
        lock_layout(connection)
        if not _is_installed(connection):
            try:
                from procrastinate.schema import SchemaManager
            except ImportError:
                raise InputError(
                    'Workers need the `cluster` extra: pip install "bickerbench[cluster]"'
                ) from None
            connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))


def enqueue(database: Database, run: str, settings: Mapping[str, Any], calls: int, cost: float) -> None:
    """Hand a stored run to the workers, with what it has used of its caps. The caller owns the run."""
    with database.write() as connection:
        start_epoch(connection, run, settings, queued=True)
        connection.execute(queued_runs.insert(), {"run_id": run, "calls": calls, "cost": cost})
        _hand_out(connection, run, ready=False)


def mark_ready(database: Database, run: str) -> None:
    """Until one worker has tried the models and the judge, the run has a single job. Now it gets the rest."""
    opening = queued_runs.update().where(queued_runs.c.run_id == run, ~queued_runs.c.ready)
    with database.write() as connection:
        if connection.execute(opening.values(ready=True)).rowcount and not _is_stopping(connection, run):
            _hand_out(connection, run, ready=True)


def load_queue(database: Database) -> dict[str, QueuedRun]:
    rows = database.fetch(_QUEUED_RUNS)
    return {
        row.id: QueuedRun(row.epoch, row.stop_requested, json.loads(row.waiting), row.due) for row in rows
    }


def decide_ending(
    database: Database, run: str, status: RunStatus, reason: str, *, halt: bool, epoch: int | None = None
) -> None:
    """Say how the run will end, and with `halt` that no new call may start. The first halt stands."""
    with database.write() as connection:
        row = select(queued_runs.c.run_id).where(queued_runs.c.run_id == run).with_for_update()
        if connection.scalar(row) is None or _is_stopping(connection, run):
            return
        if epoch not in (None, connection.scalar(select(runs.c.epoch).where(runs.c.id == run))):
            return  # the run has been resumed since the caller read its settings
        ending = queued_runs.update().where(queued_runs.c.run_id == run)
        connection.execute(ending.values(ends_as=status, reason=reason, swept_at=0))
        if halt:
            connection.execute(_DROP_WAITING, {"run": run})
            touch_run(connection, run, stop_requested=True)


def note_waiting(database: Database, run: str, reasons: Mapping[str, str]) -> None:
    database.change(queued_runs.update().where(queued_runs.c.run_id == run).values(waiting=encode(reasons)))


def sweep(database: Database, run: str, *, in_touch_for: float = 0) -> None:
    """Give unfinished episodes without a live job a new one, and end the run once nothing is left.

    During an outage nobody can send a heartbeat. So a silent worker's episodes are only taken by a caller
    that has itself been in touch with the database for as many seconds as that worker may be silent.
    """
    due = (queued_runs.c.run_id == run) & _SWEEP_DUE
    with database.write() as connection:
        turn = queued_runs.update().where(due).values(swept_at=_NOW).returning(queued_runs)
        if (state := connection.execute(turn).first()) is None:
            return
        stopping = _is_stopping(connection, run)
        if stopping or in_touch_for >= STALL_SECONDS:
            connection.execute(_DROP_STALLED, {"run": run, "stall": STALL_SECONDS})
        if stopping:
            connection.execute(_DROP_WAITING, {"run": run})
            if connection.scalar(_ANY_JOB, {"run": run}):
                return
        elif connection.scalar(select(exists().where(_pending(run)))):
            return _hand_out(connection, run, ready=state.ready)
        _end(connection, run, state.ends_as or ("stopped" if stopping else "finished"), state.reason)


def count_workers(database: Database) -> int:
    if database.path:
        return 0
    with database.read() as connection:
        return int(_is_installed(connection) and connection.scalar(_WORKERS, {"stall": STALL_SECONDS}))


def _hand_out(connection: Connection, run: str, *, ready: bool) -> None:
    connection.execute(_ADD_JOBS, {"run": run, "limit": MAX_JOBS if ready else 1})


def _end(connection: Connection, run: str, status: RunStatus, reason: str) -> None:
    # A frozen worker may still hold some of these episodes. It must store nothing when it wakes.
    taken = _pending(run) & episodes.c.owner.is_not(None)
    connection.execute(episodes.update().where(taken).values(owner=None, epoch=episodes.c.epoch + 1))
    connection.execute(queued_runs.delete().where(queued_runs.c.run_id == run))
    record_ending(connection, run, status, reason)


def _pending(run: str) -> Any:
    return (episodes.c.run_id == run) & (episodes.c.status == "pending")


def _is_stopping(connection: Connection, run: str) -> bool:
    return bool(connection.scalar(select(runs.c.stop_requested).where(runs.c.id == run)))


def _is_installed(connection: Connection) -> bool:
    return connection.scalar(select(func.to_regclass("procrastinate_jobs"))) is not None
