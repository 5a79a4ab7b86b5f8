"""Deciding which episodes play at once."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Coroutine, Sequence
from math import ceil
from typing import Any

from bickerbench._calls.control import Control
from bickerbench._errors import Halt
from bickerbench._records import Episode

Lane = tuple[str, ...]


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
    ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()
    crash: BaseException | None = None
    try:
        while True:
            open_lanes = [] if control.halted.is_set() else [lane for lane, left in lanes.items() if left]
            # A lane's last episodes keep their places, or a slow lane would crowd them out.
            places = max(concurrency - sum(busy[lane] for lane, left in lanes.items() if not left), 1)
            for lane in open_lanes:
                while lanes[lane] and busy[lane] < ceil(places / len(open_lanes)):
                    task = asyncio.create_task(play(lanes[lane].popleft()))
                    task.add_done_callback(ended.put_nowait)
                    tasks[task] = lane
                    busy[lane] += 1
            if not tasks:
                break
            task = await ended.get()
            busy[tasks.pop(task)] -= 1
            if (error := task.exception()) and not isinstance(error, Halt):
                crash = crash or error
                control.halt("failed", str(error))
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    if crash:
        raise crash
