"""Handing a run to workers, and following it from outside."""

import asyncio
import time

from bickerbench._core.records import Run
from bickerbench._engine.context import RunContext
from bickerbench._engine.local import STOPPED_ON_REQUEST
from bickerbench._engine.watcher import Watcher
from bickerbench._models.calls.pool import spent_so_far
from bickerbench._store import queue, rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError

POLL_SECONDS = 0.5
NO_WORKER = "none is running. Start a worker on this database."
NO_WORKER_AFTER_SECONDS = 2


def hand_over(database: Database, run: str, context: RunContext) -> None:
    spent = spent_so_far(context.models, totals.load_spend(database, run))
    queue.enqueue(database, run, context.settings.frozen(), *spent)


def stop(database: Database, run: str) -> None:
    queue.decide_ending(database, run, "stopped", STOPPED_ON_REQUEST, halt=True)
    queue.sweep(database, run)  # with no worker up, nobody else would end it


async def follow(database: Database, run: str, watcher: Watcher) -> None:
    """Tell the watcher what the workers do, until the run ends. The run does not depend on this."""
    seen = runs.find_run(database, run)
    watcher.started(seen, totals.count_rounds(database, run))
    started = time.monotonic()
    while watcher.follows_queue and seen.status == "running":
        await asyncio.sleep(POLL_SECONDS)
        try:
            if watcher.wants_stop():
                await asyncio.to_thread(stop, database, run)
            patient = time.monotonic() - started < NO_WORKER_AFTER_SECONDS
            waiting = await asyncio.to_thread(waiting_for, database, run)
            if "workers" in waiting:
                await asyncio.to_thread(queue.sweep, database, run)  # which is otherwise the workers' job
                waiting = {} if patient else waiting
            seen = await _catch_up(database, seen, watcher)
        except StoreUnavailableError as error:
            waiting = {"database": str(error)}
            if watcher.wants_stop():
                raise
        watcher.waiting(waiting)


def waiting_for(database: Database, run: str) -> dict[str, str]:
    """What holds up a queued run."""
    if not queue.count_workers(database):
        return {"workers": NO_WORKER}
    state = queue.load_queue(database).get(run)
    return dict(state.waiting) if state else {}


async def _catch_up(database: Database, seen: Run, watcher: Watcher) -> Run:
    latest = await asyncio.to_thread(runs.find_run, database, seen.id)
    if latest.revision != seen.revision:
        for round in await asyncio.to_thread(
            rounds.played_between, database, seen.id, seen.revision, latest.revision
        ):
            watcher.played(round)
    for notice in latest.notices:
        if notice not in seen.notices:
            watcher.noticed(notice)
    return latest
