"""Playing a run in this process."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bickerbench._calls.control import Control
from bickerbench._calls.seat import Seat
from bickerbench._calls.switchboard import Switchboard
from bickerbench._config import RunSettings
from bickerbench._episode import run_episode
from bickerbench._errors import Halt, StoreError
from bickerbench._judges.assembly import build_judge
from bickerbench._plugins import Plugins
from bickerbench._records import Episode, Run
from bickerbench._runners.learning import Tutor
from bickerbench._runners.playing import STOPPED_ON_REQUEST, ending, ready_players
from bickerbench._runners.rejudging import Rejudger, source_of
from bickerbench._runners.scheduler import play_episodes
from bickerbench._runners.watcher import Watcher
from bickerbench._store import runs, totals
from bickerbench._store.database import Database
from bickerbench._store.rescue import spare_room
from bickerbench._store.writer import Writer

POLL_SECONDS = 0.25


async def play_run(
    database: Database,
    run: Run,
    settings: RunSettings,
    episodes: Sequence[Episode],
    seats: Sequence[Seat],
    plugins: Plugins,
    watcher: Watcher,
) -> None:
    """Play the episodes and store how the run ended. The caller owns the run."""
    control = Control()
    switchboard = Switchboard(seats, settings, control, totals.load_spend(database, run.id))
    tutor = Tutor(database, run, settings, control)
    writer = Writer(database, run.id, runs.claim_run(database, run.id, settings.frozen()), watcher.played)
    lookout = _Lookout(database, run, control, writer, watcher)
    source = source_of(database, run)
    rejudger = source and Rejudger(database, source, settings, build_judge(switchboard.judges, plugins))

    async def play(episode: Episode) -> None:
        if rejudger:
            await rejudger.play(episode, players, await writer.journal(episode))
        else:
            lessons = await tutor.lessons_for(episode)
            await run_episode(episode, replace(players, lessons=lessons), await writer.journal(episode))
        writer.finish_episode(episode)

    watcher.started(run, totals.count_rounds(database, run.id))
    watching = asyncio.create_task(lookout.watch())
    with spare_room(database, run.id):
        try:
            with suppress(Halt):
                players = await ready_players(database, run, settings, plugins, switchboard, writer)
                await play_episodes(episodes, play, settings.concurrency, control)
                if back := {label for label, one in players.liveness.items() if one.is_worth_retrying}:
                    control.check()
                    await writer.flush()
                    lost = await asyncio.to_thread(runs.reopen_failed, database, run.id, back)
                    await play_episodes(lost, play, settings.concurrency, control)
            control.halt(*ending(switchboard, settings))
        except Exception as error:
            control.halt("failed", str(error))
            raise
        finally:
            control.halt("stopped", "Interrupted.")
            watching.cancel()
            await writer.close()
            await lookout.pass_on_notices()
            runs.end_run(database, run.id, control.status, control.reason)


class _Lookout:
    """Keeps the watcher informed, and halts the run when it or another process asks."""

    def __init__(
        self, database: Database, run: Run, control: Control, writer: Writer, watcher: Watcher
    ) -> None:
        self._database, self._run = database, run.id
        self._control, self._writer, self._watcher = control, writer, watcher
        self._told = set(run.notices)

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self._watcher.waiting({**self._control.waiting, **self._writer.waiting})
            with suppress(StoreError):  # the writer reports a broken store
                if self._watcher.wants_stop() or await asyncio.to_thread(
                    runs.stop_requested, self._database, self._run
                ):
                    self._control.halt("stopped", STOPPED_ON_REQUEST)
                await self.pass_on_notices()

    async def pass_on_notices(self) -> None:
        if new := [notice for notice in self._control.notices if notice not in self._told]:
            await asyncio.to_thread(runs.add_notices, self._database, self._run, new)
            self._told.update(new)
            for notice in new:
                self._watcher.noticed(notice)
