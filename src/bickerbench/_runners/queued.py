"""Handing a run to workers, and following it from outside."""

import asyncio
import time
from collections.abc import Sequence

from bickerbench._calls.seat import Seat
from bickerbench._calls.switchboard import spent_so_far
from bickerbench._config import RunSettings, load_environment
from bickerbench._records import Run
from bickerbench._runners.playing import STOPPED_ON_REQUEST
from bickerbench._runners.watcher import Watcher
from bickerbench._store import queue, rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError

POLL_SECONDS = 0.5
NO_WORKER = "none is running. Start one with `bickerbench worker`."
NO_WORKER_AFTER_SECONDS = 2


def environment_for(settings: RunSettings) -> dict[str, str]:
    """For checking a run's models. Whoever queues a run needs no key, since the workers use their own."""
    environment = load_environment()
    if settings.queue:
        names = [f"{model.provider.upper().replace('-', '_')}_API_KEY" for model in settings.models]
        names += [provider.api_key_env for provider in settings.providers.values() if provider.api_key_env]
        return dict.fromkeys(names, "left-to-the-workers") | environment
    return environment


def hand_over(database: Database, run: str, settings: RunSettings, seats: Sequence[Seat]) -> None:
    queue.enqueue(database, run, settings.frozen(), *spent_so_far(seats, totals.load_spend(database, run)))


def stop_queued(database: Database, run: str) -> None:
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
                await asyncio.to_thread(stop_queued, database, run)
            patient = time.monotonic() - started < NO_WORKER_AFTER_SECONDS
            waiting = await asyncio.to_thread(_waiting, database, run, patient)
            seen = await _catch_up(database, seen, watcher)
        except StoreUnavailableError as error:
            waiting = {"database": str(error)}
            if watcher.wants_stop():
                raise
        watcher.waiting(waiting)


def _waiting(database: Database, run: str, patient: bool) -> dict[str, str]:
    if not queue.count_workers(database):
        queue.sweep(database, run)  # which is otherwise the workers' job
        return {} if patient else {"workers": NO_WORKER}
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
