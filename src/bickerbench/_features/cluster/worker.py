"""A worker: it takes jobs from Procrastinate, an episode each, and plays them."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from procrastinate import App, JobContext
from procrastinate.worker import Worker

from bickerbench._core.errors import StoreError
from bickerbench._engine.procedures import Procedures
from bickerbench._features.cluster.jobs import connected
from bickerbench._features.cluster.lanes import FairJobs
from bickerbench._features.cluster.worker_run import WorkerContext, WorkerRun
from bickerbench._models.calls.open_files import HOSTS, calls_that_fit
from bickerbench._store import queue
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError

POLL_SECONDS = 0.5
HEARTBEATS_A_STALL = 5
FORGET_WORKERS_AFTER_SECONDS = 7 * 24 * 3600  # a forgotten worker that wakes can fetch no job


async def play_queue(
    database: Database,
    concurrency: int,
    stop: threading.Event,
    say: Callable[[str], None],
    procedures: Procedures,
) -> None:
    """Until `stop` is set. Calls in flight are then stored, and other workers go on with the episodes."""
    for name in ("procrastinate", "psycopg.pool"):
        logging.getLogger(name).addHandler(logging.NullHandler())  # we say what matters in our own words
    if (fitting := calls_that_fit(concurrency, HOSTS)) < concurrency:
        say(f"The limit on open files allows {fitting} calls at once. Raise it with `ulimit -n`.")
        concurrency = fitting
    async with connected(database, stop.is_set) as connector:
        worker = WorkerContext(database, connector, asyncio.Semaphore(concurrency), say, procedures)
        await _WorkerLoop(worker, concurrency).work()


class _WorkerLoop:
    def __init__(self, worker: WorkerContext, concurrency: int) -> None:
        self._context, self._database = worker, worker.database
        self._sessions: dict[str, WorkerRun] = {}
        self._retired: list[WorkerRun] = []
        self._jobs: set[int] = set()
        self._looking = asyncio.Lock()
        self._outage = ""
        self._in_touch_since = self._last_touch = time.monotonic()
        app = App(connector=worker.connector)
        app.job_manager = self._fair_jobs = FairJobs(worker.connector, concurrency)
        app.task(name=queue.TASK, queue=queue.QUEUE, pass_context=True)(self._play)
        self._worker = Worker(
            app,
            queues=[queue.QUEUE],
            concurrency=concurrency,
            fetch_job_polling_interval=POLL_SECONDS,
            abort_job_polling_interval=FORGET_WORKERS_AFTER_SECONDS,  # we never ask it to abort a job
            listen_notify=False,  # its listener ends the worker when the database restarts
            delete_jobs="always",
            install_signal_handlers=False,
            update_heartbeat_interval=queue.STALL_SECONDS / HEARTBEATS_A_STALL,
            stalled_worker_timeout=FORGET_WORKERS_AFTER_SECONDS,
        )

    async def work(self) -> None:
        fetching = asyncio.create_task(self._worker.run())  # type: ignore[no-untyped-call]
        tidying = asyncio.create_task(self._tidy())
        try:
            while not (self._context.connector.leaving() or fetching.done()):
                await self._look_after_runs()
                await asyncio.wait([fetching], timeout=POLL_SECONDS)
        finally:
            tidying.cancel()
            self._worker.stop()  # type: ignore[no-untyped-call]
            for session in self._sessions.values():
                session.dismiss()
            try:
                with suppress(StoreUnavailableError):
                    await fetching
            finally:
                await asyncio.gather(*(one.close() for one in (*self._sessions.values(), *self._retired)))
        if not self._context.connector.leaving():
            raise StoreError(f"The worker could not go on using the queue in {self._database.name}.")

    async def _play(self, context: JobContext, run: str, episode: str, lane: str = "") -> None:
        job = context.job.id or 0
        self._jobs.add(job)
        try:
            with suppress(StoreUnavailableError):
                if session := self._sessions.get(run) or await self._join(run):
                    await session.play(episode, job)
        finally:
            self._jobs.discard(job)
            self._fair_jobs.played(lane)

    async def _join(self, run: str) -> WorkerRun | None:
        async with self._looking:
            if run not in self._sessions:
                state = (await asyncio.to_thread(queue.load_queue, self._database)).get(run)
                if state is None or state.stopping or self._context.connector.leaving():
                    return None
                self._sessions[run] = WorkerRun(self._context, run, state.epoch)
            return self._sessions[run]

    async def _look_after_runs(self) -> None:
        try:
            queued = await self._retire_sessions()
            in_touch_for = self._touch()
            for run, state in queued.items():
                if session := self._sessions.get(run):
                    await session.report()
                    await session.report_waiting()
                if state.needs_sweep:
                    await asyncio.to_thread(queue.sweep, self._database, run, in_touch_for=in_touch_for)
        except StoreUnavailableError as error:
            if not self._outage:
                self._context.say(f"{error} Waiting for it.")
            self._outage = str(error)
        else:
            if self._outage:
                self._context.say("The database is back.")
            self._outage = ""

    def _touch(self) -> float:
        """The database has just answered. Returns for how long it has done so without a gap."""
        now = time.monotonic()
        if now - self._last_touch > queue.STALL_SECONDS / 2:
            self._in_touch_since = now
        self._last_touch = now
        return now - self._in_touch_since

    async def _retire_sessions(self) -> dict[str, queue.QueuedRun]:
        """Leave the runs that are stopping or over. Returns the runs in the queue."""
        async with self._looking:
            queued = await asyncio.to_thread(queue.load_queue, self._database)
            for run, session in list(self._sessions.items()):
                state = queued.get(run)
                if state is None or state.stopping or state.epoch != session.epoch:
                    session.dismiss()
                    self._retired.append(self._sessions.pop(run))
        for session in self._retired:
            await session.drop_if_asked()
        for session in [session for session in self._retired if not session.playing]:
            self._retired.remove(session)
            await session.close()
        return queued

    async def _tidy(self) -> None:
        """Apart from looking after runs, which can itself be held up by a frozen worker's locks."""
        while True:
            await asyncio.sleep(queue.STALL_SECONDS / 2)
            await self._context.connector.end_frozen_transactions()
            if worker := self._worker.worker_id:
                await self._context.connector.drop_unknown_jobs(worker, self._jobs, queue.STALL_SECONDS / 2)
