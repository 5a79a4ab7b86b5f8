"""One worker's part in one queued run."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from bickerbench._core.errors import Halt, InputError, StoreError
from bickerbench._core.records import Episode, Notice, RunStatus
from bickerbench._core.settings import make_settings
from bickerbench._engine.context import RunContext
from bickerbench._engine.local import ending, ready_procedure
from bickerbench._engine.planted import remove_leftovers
from bickerbench._engine.procedures import Procedure, Procedures
from bickerbench._features.cluster.claims import ClaimsWriter
from bickerbench._features.cluster.jobs import RetryingConnector, SharedLedger, SharedRateSchedule
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.pool import ModelPool
from bickerbench._store import queue, runs
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError
from bickerbench._targets.target import application_in

# An episode that waits for earlier ones gives its place up after this long. Otherwise waiting episodes
# could fill every worker, while a dead worker's earlier ones stand in the queue.
LESSON_WAIT_SECONDS = 3.0


@dataclass(frozen=True)
class WorkerContext:
    """What a worker's runs have in common."""

    database: Database
    connector: RetryingConnector
    slots: asyncio.Semaphore  # for calls in flight
    say: Callable[[str], None]
    procedures: Procedures


class WorkerRun:
    def __init__(self, worker: WorkerContext, run: str, epoch: int) -> None:
        self.epoch = epoch  # the run's, so that a resumed run gets a new `WorkerRun` with its new caps
        self.playing: dict[str, asyncio.Event] = {}  # each is set when its episode is let go
        self._context, self._database, self._run = worker, worker.database, run
        self._control = Control()
        self._writer = ClaimsWriter(self._database, run, worker.connector)
        self._resources = AsyncExitStack()
        self._opening = asyncio.Lock()
        self._ready: Procedure | None = None
        self._dismissed = False
        self._notices: list[Notice] = []
        self._reported_notices: set[Notice] = set()
        self._reported_ending: tuple[RunStatus, str] = ("finished", "")
        self._reported_waiting: dict[str, str] = {}

    async def play(self, episode: str, job: int) -> None:
        """Whatever this leaves unfinished, the sweep queues again."""
        # After a freeze we may be handed an episode that we are still playing.
        while earlier := self.playing.get(episode):
            await earlier.wait()
        self.playing[episode] = asyncio.Event()
        try:
            await self._play_unless_halted(episode, job)
            await self.report()
        except StoreUnavailableError:
            await asyncio.sleep(queue.SWEEP_SECONDS)  # rather than fail on every job in the queue
        finally:
            self.playing.pop(episode).set()

    def dismiss(self) -> None:
        """Start no new call here, without halting the run on other workers."""
        if not self._control.halted.is_set():
            self._dismissed = True
            self._control.halt("stopped", "")

    async def drop_if_asked(self) -> None:
        """Once it is dismissed, give up its calls in flight if somebody will not wait for them."""
        is_waiting = self.playing and not self._control.dropped
        if is_waiting and await asyncio.to_thread(runs.must_stop_now, self._database, self._run, self.epoch):
            self._control.drop()

    async def report(self) -> None:
        """Store what the other workers and whoever follows the run should know."""
        if new := [
            one for one in (*self._notices, *self._control.notices) if one not in self._reported_notices
        ]:
            await asyncio.to_thread(runs.add_notices, self._database, self._run, new)
            self._reported_notices.update(new)
        halt = self._control.halted.is_set() and not self._dismissed
        foreseen = self._reported_ending
        if halt:
            foreseen = self._control.status, self._control.reason
        elif self._ready:
            foreseen = ending(self._ready.participants.pool, self._ready.participants.settings)
        if foreseen != self._reported_ending:
            await asyncio.to_thread(
                queue.decide_ending, self._database, self._run, *foreseen, halt=halt, epoch=self.epoch
            )
            self._reported_ending = foreseen
            self._context.say(f"Run {self._run}: {foreseen[1]}")

    async def report_waiting(self) -> None:
        if (waiting := dict(self._control.waiting)) != self._reported_waiting:
            await asyncio.to_thread(queue.note_waiting, self._database, self._run, waiting)
            self._reported_waiting = waiting

    async def close(self) -> None:
        with suppress(StoreError):  # reported when it happened
            await self._writer.close()
        await self._resources.aclose()

    async def _play_unless_halted(self, episode: str, job: int) -> None:
        try:
            procedure = await self._open()
            if claimed := await self._writer.claim(episode, job):
                try:
                    await self._play(claimed, procedure)
                finally:
                    await self._writer.release(claimed)
        except Halt:
            pass
        except StoreUnavailableError:
            raise
        except Exception as error:
            said = str(error) if isinstance(error, InputError | StoreError) else repr(error)
            self._control.halt("failed", f"On the worker at {socket.gethostname()}: {said}")

    async def _play(self, episode: Episode, procedure: Procedure) -> None:
        try:
            participants = await asyncio.wait_for(procedure.ready(episode), LESSON_WAIT_SECONDS)
        except TimeoutError:
            return
        journal = await self._writer.journal(episode)
        with self._control.droppable():
            await procedure.play(episode, participants, journal)
        await self.report()  # before the run can end
        self._writer.finish_episode(episode)

    async def _open(self) -> Procedure:
        async with self._opening:
            self._control.check()
            if self._ready is None:
                self._ready = await self._prepare()
            return self._ready

    async def _prepare(self) -> Procedure:
        database, connector = self._database, self._context.connector
        run = await asyncio.to_thread(runs.find_run, database, self._run)
        self._context.say(f"Playing run {run.id}.")
        context = RunContext(make_settings(run.settings), run.kind)
        for application in filter(None, map(application_in, context.models)):
            application.client.renewal_lock = connector.renewal_lock
        self._notices = await self._resources.enter_async_context(context.opened())
        pool = ModelPool(
            context.models,
            context.settings,
            self._control,
            schedule=SharedRateSchedule(connector),
            ledger=SharedLedger(connector, run.id),
            slots=self._context.slots,
        )
        await remove_leftovers(database, pool.targets, self._control.warn)
        procedure = await ready_procedure(
            database, run, context, pool, self._writer, self._context.procedures
        )
        await asyncio.to_thread(queue.mark_ready, database, run.id)
        return procedure
