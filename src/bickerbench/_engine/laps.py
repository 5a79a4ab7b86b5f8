"""A comparison that may stop early plays its cases a lap at a time, and looks at the ranking in between."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from bickerbench._core.records import Episode, Run
from bickerbench._engine.watcher import Watcher
from bickerbench._models.calls.control import Control
from bickerbench._stats.scores import by_target
from bickerbench._stats.stopping import EARLY, LAPS, ending_of, inflated
from bickerbench._store import runs, totals
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer


async def laps(
    database: Database,
    run: Run,
    episodes: Sequence[Episode],
    control: Control,
    writer: Writer,
    watcher: Watcher,
) -> AsyncIterator[Sequence[Episode]]:
    """Any other run has all its episodes in one."""
    most = run.settings.get("stops_by")
    may_stop = run.kind == "attack" and most and most == run.settings["limit"]
    for lap in range(1, LAPS) if may_stop else ():
        end = run.case_count * lap // LAPS
        later = [one for one in episodes if one.position >= end]
        if sum(len(one.targets) for one in later if not one.started) < (run.case_count - end) * len(
            run.targets
        ):
            continue  # before it was resumed, it had looked here and gone on
        yield [one for one in episodes if one.position < end]
        episodes = later
        control.check()
        await writer.flush()
        tallies = await asyncio.to_thread(totals.load_tallies, database, run.id)
        if ending_of(by_target(run.targets, inflated(tallies, EARLY))):
            dropped = run.planned_rounds * (LAPS - lap) // LAPS
            await asyncio.to_thread(runs.drop_cases, database, run.id, end, dropped)
            watcher.planned(-dropped)
            return
    yield episodes
