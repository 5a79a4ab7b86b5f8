"""One worker's part in one queued run."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace

from bickerbench._calls.control import Control
from bickerbench._calls.switchboard import Switchboard
from bickerbench._config import load_environment, make_settings
from bickerbench._episode import Players, run_episode
from bickerbench._errors import Halt, InputError, StoreError
from bickerbench._plugins import Plugins
from bickerbench._records import Episode, Notice, RunStatus
from bickerbench._runners.learning import Tutor
from bickerbench._runners.playing import ending, ready_players
from bickerbench._runners.seating import prepared, seat_models
from bickerbench._store import queue, runs
from bickerbench._store.claims import ClaimsWriter
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError
from bickerbench._store.jobs import PatientConnector, SharedLedger, SharedTimetable

# An episode that waits for earlier ones gives its place up after this long. Otherwise waiting episodes
# could fill every worker, while a dead worker's earlier ones stand in the queue.
LESSON_WAIT_SECONDS = 3.0


@dataclass(frozen=True)
class Workplace:
    """What a worker's sessions have in common."""

    database: Database
    connector: PatientConnector
    slots: asyncio.Semaphore  # for calls in flight
    leaving: Callable[[], bool]
    say: Callable[[str], None]


class Session:
    def __init__(self, workplace: Workplace, run: str, epoch: int) -> None:
        self.epoch = epoch  # the run's, so that a resumed run gets a new session with its new caps
        self.playing: dict[str, asyncio.Event] = {}  # each is set when its episode is let go
        self._workplace, self._database, self._run = workplace, workplace.database, run
        self._control = Control()
        self._writer = ClaimsWriter(self._database, run, workplace.connector)
        self._resources = AsyncExitStack()
        self._opening = asyncio.Lock()
        self._ready: tuple[Players, Tutor] | None = None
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
            foreseen = ending(self._ready[0].switchboard, self._ready[0].settings)
        if foreseen != self._reported_ending:
            await asyncio.to_thread(
                queue.decide_ending, self._database, self._run, *foreseen, halt=halt, epoch=self.epoch
            )
            self._reported_ending = foreseen
            self._workplace.say(f"Run {self._run}: {foreseen[1]}")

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
            players, tutor = await self._open()
            if claimed := await self._writer.claim(episode, job):
                try:
                    await self._play(claimed, players, tutor)
                finally:
                    await self._writer.release(claimed)
        except Halt:
            pass
        except StoreUnavailableError:
            raise
        except Exception as error:
            said = str(error) if isinstance(error, InputError | StoreError) else repr(error)
            self._control.halt("failed", f"On the worker at {socket.gethostname()}: {said}")

    async def _play(self, episode: Episode, players: Players, tutor: Tutor) -> None:
        try:
            lessons = await asyncio.wait_for(tutor.lessons_for(episode), LESSON_WAIT_SECONDS)
        except asyncio.TimeoutError:
            return
        await run_episode(episode, replace(players, lessons=lessons), await self._writer.journal(episode))
        await self.report()  # before the run can end
        self._writer.finish_episode(episode)

    async def _open(self) -> tuple[Players, Tutor]:
        async with self._opening:
            self._control.check()
            if self._ready is None:
                self._ready = await self._prepare()
            return self._ready

    async def _prepare(self) -> tuple[Players, Tutor]:
        database, connector, plugins = self._database, self._workplace.connector, Plugins()
        run = await asyncio.to_thread(runs.find_run, database, self._run)
        self._workplace.say(f"Playing run {run.id}.")
        settings = make_settings(run.settings)
        seats = seat_models(settings, load_environment(), plugins)
        self._notices = await self._resources.enter_async_context(prepared(seats))
        switchboard = Switchboard(
            seats,
            settings,
            self._control,
            timetable=SharedTimetable(connector),
            ledger=SharedLedger(connector, run.id),
            slots=self._workplace.slots,
        )
        players = await ready_players(database, run, settings, plugins, switchboard, self._writer)
        await asyncio.to_thread(queue.mark_ready, database, run.id)
        return players, Tutor(database, run, settings, self._control)
