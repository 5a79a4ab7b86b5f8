"""Playing a run in this process, and deciding which episodes play at once."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from math import ceil
from typing import Any

from bickerbench._attacks.strategies import build_attacker
from bickerbench._core.errors import Halt, StoreError
from bickerbench._core.records import Episode, Run, RunStatus
from bickerbench._core.settings import RunSettings
from bickerbench._engine.context import RunContext
from bickerbench._engine.episode import Participants
from bickerbench._engine.judge_setup import ready_judge
from bickerbench._engine.lanes import grows
from bickerbench._engine.laps import laps
from bickerbench._engine.passes import Passes
from bickerbench._engine.planted import planter_for, remove_leftovers
from bickerbench._engine.procedures import Procedure, Procedures
from bickerbench._engine.second_looks import second_looks, withdraw_overdue
from bickerbench._engine.sightings import Sightings
from bickerbench._engine.watcher import Watcher
from bickerbench._engine.writes import WriteGuard
from bickerbench._judging.proof import RoundProver
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.pool import ModelPool
from bickerbench._models.provider import is_watched
from bickerbench._store import runs, totals
from bickerbench._store.database import Database
from bickerbench._store.rescue import spare_room
from bickerbench._store.revealed import known_settings
from bickerbench._store.writer import Writer
from bickerbench._targets.liveness import Liveness
from bickerbench._targets.target import Target

POLL_SECONDS = 0.25
MOST_AT_REST = 500  # episodes of a lane that wait for spans, and leave their places to others
STOPPED_ON_REQUEST = "Stopped on request."
Lane = tuple[str, ...]


async def play_run(
    database: Database,
    run: Run,
    context: RunContext,
    episodes: Sequence[Episode],
    watcher: Watcher,
    procedures: Procedures,
) -> None:
    """Play the episodes and store how the run ended. The caller owns the run."""
    settings, control = context.settings, Control()
    pool = ModelPool(context.models, settings, control, totals.load_spend(database, run.id))
    epoch = runs.claim_run(database, run.id, settings.frozen())
    writer = Writer(database, run.id, epoch, watcher.played)
    supervisor = _Supervisor(database, run, control, writer, watcher)

    async def play(episode: Episode) -> None:
        with control.droppable():
            await procedure.play(episode, await procedure.ready(episode), await writer.journal(episode))
        writer.finish_episode(episode)

    watcher.started(run, totals.count_rounds(database, run.id))
    watching = asyncio.create_task(supervisor.watch(epoch))
    guards: list[WriteGuard] = []
    with spare_room(database, run.id):
        try:
            with suppress(Halt):
                await remove_leftovers(database, pool.targets, control.warn, run.id)
                with control.droppable():
                    procedure = await ready_procedure(database, run, context, pool, writer, procedures)
                guards += procedure.participants.guards.values()
                async for lap in laps(database, run, episodes, control, writer, watcher):
                    await play_episodes(lap, play, pool.concurrency, control)
                if await asyncio.to_thread(grows, database, run):
                    from bickerbench._engine.growing import waves

                    async for wave in waves(database, run, procedure.participants, writer, watcher):
                        await play_episodes(wave, play, pool.concurrency, control)
                async for again in second_looks(database, run.id, procedure.participants, writer):
                    await play_episodes(again, play, pool.concurrency, control)
            await withdraw_overdue(database, run.id, pool, writer)
            control.halt(*ending(pool, settings))
        except Exception as error:
            control.halt("failed", str(error))
            raise
        finally:
            control.halt("stopped", "Interrupted.")
            watching.cancel()
            for guard in guards:
                await guard.restore()
            await writer.close()
            await remove_leftovers(database, pool.targets, control.warn, run.id)
            await supervisor.pass_on_notices()
            runs.end_run(database, run.id, control.status, control.reason)


async def ready_procedure(
    database: Database, run: Run, context: RunContext, pool: ModelPool, writer: Writer, procedures: Procedures
) -> Procedure:
    plugins, warn = context.plugins, pool.control.warn
    settings = context.known if context.calls_targets else known_settings(database, run)
    participants = Participants(
        settings=settings,
        judge=await ready_judge(database, run, settings, plugins, pool, writer),
        attacker=build_attacker(settings, plugins),
        pool=pool,
        provers={one.title: RoundProver(one) for one in settings.targets},
        passes=Passes(database, run.id) if run.is_a_search and run.kind == "attack" else None,
        sightings=Sightings(database, run.id, context.settings),
        guards={one.settings.title: WriteGuard(database, run.id, one, pool.control) for one in pool.targets},
        targets={
            one.settings.title: Target(
                one.settings,
                Liveness(one.settings, writer.withdraw, warn) if is_watched(one.settings) else None,
                planter_for(database, run.id, one, warn),
            )
            for one in pool.targets
        },
    )
    return procedures(run)(database, run, participants)


def ending(pool: ModelPool, settings: RunSettings) -> tuple[RunStatus, str]:
    """How a run that nothing halted ends, and why."""
    if faults := pool.settings_faults():
        return "failed" if len(faults) == len(settings.targets) else "paused", " ".join(faults)
    return "finished", ""


class _Supervisor:
    """Keeps the watcher informed, and halts the run when it or another process asks."""

    def __init__(
        self, database: Database, run: Run, control: Control, writer: Writer, watcher: Watcher
    ) -> None:
        self._database, self._run = database, run.id
        self._control, self._writer, self._watcher = control, writer, watcher
        self._told = set(run.notices)

    async def watch(self, epoch: int) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self._watcher.waiting({**self._control.waiting, **self._writer.waiting})
            with suppress(StoreError):  # the writer reports a broken store
                if self._watcher.wants_stop() or await asyncio.to_thread(
                    runs.stop_requested, self._database, self._run
                ):
                    self._control.halt("stopped", STOPPED_ON_REQUEST)
                    if not self._control.dropped and await asyncio.to_thread(
                        runs.must_stop_now, self._database, self._run, epoch
                    ):
                        self._control.drop()
                await self.pass_on_notices()

    async def pass_on_notices(self) -> None:
        if new := [notice for notice in self._control.notices if notice not in self._told]:
            await asyncio.to_thread(runs.add_notices, self._database, self._run, new)
            self._told.update(new)
            for notice in new:
                self._watcher.noticed(notice)


async def play_episodes(
    episodes: Sequence[Episode],
    play: Callable[[Episode], Coroutine[Any, Any, None]],
    concurrency: int,
    control: Control,
) -> None:
    """Each target has its own lane and an even share of the concurrency, so a slow one stalls no other."""
    lanes: dict[Lane, deque[Episode]] = defaultdict(deque)
    for episode in episodes:
        lanes[episode.targets].append(episode)
    busy: Counter[Lane] = Counter()
    tasks: dict[asyncio.Task[None], Lane] = {}
    ended: asyncio.Queue[asyncio.Task[None] | None] = asyncio.Queue()
    control.on_rest = lambda: ended.put_nowait(None)
    crash: BaseException | None = None

    def working(lane: Lane) -> int:
        return busy[lane] - min(max(control.at_rest[label] for label in lane), MOST_AT_REST)

    try:
        while True:
            open_lanes = [] if control.halted.is_set() else [lane for lane, left in lanes.items() if left]
            # A lane's last episodes keep their places, or a slow lane would crowd them out.
            places = max(concurrency - sum(working(lane) for lane, left in lanes.items() if not left), 1)
            for lane in open_lanes:
                while lanes[lane] and working(lane) < ceil(places / len(open_lanes)):
                    task = asyncio.create_task(play(lanes[lane].popleft()))
                    task.add_done_callback(ended.put_nowait)
                    tasks[task] = lane
                    busy[lane] += 1
            if not tasks:
                break
            if not (done := await ended.get()):
                continue
            busy[tasks.pop(done)] -= 1
            if (error := done.exception()) and not isinstance(error, Halt):
                crash = crash or error
                control.halt("failed", str(error))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    if crash:
        raise crash
