"""Playing a run in this process."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bickerbench._attacks.assembly import build_attacker
from bickerbench._calls.control import Control
from bickerbench._calls.switchboard import Seat, Switchboard
from bickerbench._config import RunSettings
from bickerbench._episode import Players, run_episode
from bickerbench._errors import Halt, StoreError
from bickerbench._plugins import Plugins
from bickerbench._records import Episode, Run
from bickerbench._runners.judging import ready_judge
from bickerbench._runners.learning import Tutor
from bickerbench._runners.scheduler import play_episodes
from bickerbench._runners.watcher import Watcher
from bickerbench._store import runs, totals
from bickerbench._store.database import Database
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

    async def play(episode: Episode) -> None:
        lessons = await tutor.lessons_for(episode)
        await run_episode(episode, replace(players, lessons=lessons), await writer.journal(episode))
        writer.finish_episode(episode)

    watcher.started(run, sum(sum(tally.counts.values()) for tally in totals.load_tallies(database, run.id)))
    watching = asyncio.create_task(_watch(database, run.id, control, writer, watcher))
    try:
        with suppress(Halt):
            judge = await ready_judge(database, run, settings, plugins, switchboard, writer)
            attacker = build_attacker(settings, plugins)
            players = Players(settings=settings, attacker=attacker, judge=judge, switchboard=switchboard)
            await play_episodes(episodes, play, settings.concurrency, control)
        if faults := switchboard.settings_faults():
            control.halt("failed" if len(faults) == len(settings.targets) else "paused", " ".join(faults))
        control.halt("finished", "")
    finally:
        control.halt("stopped", "Interrupted.")
        watching.cancel()
        await writer.close()
        runs.end_run(database, run.id, control.status, control.reason)


async def _watch(database: Database, run: str, control: Control, writer: Writer, watcher: Watcher) -> None:
    while True:
        await asyncio.sleep(POLL_SECONDS)
        watcher.waiting(control.waiting | writer.waiting)
        with suppress(StoreError):  # the writer reports a broken store
            if watcher.wants_stop() or await asyncio.to_thread(runs.stop_requested, database, run):
                control.halt("stopped", "Stopped on request.")
