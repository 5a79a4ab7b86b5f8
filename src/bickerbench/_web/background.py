"""Playing runs in the background, so that a run outlives the request and the tab that started it."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future

from starlette.exceptions import HTTPException

from bickerbench._core.records import Run
from bickerbench._engine.watcher import Watcher
from bickerbench._results.summary import RunSummary
from bickerbench._web.summaries import LruCache

MAX_RUNS_AT_ONCE = 8
GRACE_SECONDS = 10
KEPT_KEYS = 1000

Play = Callable[[Watcher], RunSummary]


class _BackgroundRun(Watcher):
    """One run, on a thread of its own."""

    follows_queue = False  # workers carry on without the server

    def __init__(self, play: Play, closing: threading.Event) -> None:
        self.run: str | None = None
        self.stored: Future[str] = Future()
        self.stored.set_running_or_notify_cancel()  # a caller that leaves cannot cancel it
        self.reasons: Mapping[str, str] = {}
        self.thread = threading.Thread(target=self._play, args=(play,), daemon=True)
        self._closing = closing

    def started(self, run: Run, rounds_played: int) -> None:
        self.run = run.id
        if not self.stored.done():  # a search for a fix plays a second run
            self.stored.set_result(run.id)

    def waiting(self, reasons: Mapping[str, str]) -> None:
        self.reasons = dict(reasons)

    def wants_stop(self) -> bool:
        return self._closing.is_set()

    def _play(self, play: Play) -> None:
        try:
            summary = play(self)
        except Exception as error:
            if self.stored.done():
                logging.getLogger(__name__).exception("Run %s ended early.", self.run)
            else:
                self.stored.set_exception(error)
        else:
            if not self.stored.done():  # there was nothing left to play
                self.stored.set_result(summary.run)


class BackgroundRuns:
    def __init__(self, closing: threading.Event) -> None:
        self._closing = closing
        self._playing: list[_BackgroundRun] = []
        self._asked: LruCache[Future[str]] = LruCache(KEPT_KEYS)

    async def start(self, play: Play, key: Hashable = None) -> str:
        """The run's id, once it is stored. A fault before then, such as a bad key, is raised here.

        A second request with the same `key` gets the first one's run.
        """
        if (first := self._asked.get(key)) and not (first.done() and first.exception()):
            return await asyncio.wrap_future(first)
        self._playing = [one for one in self._playing if one.thread.is_alive()]
        if len(self._playing) >= MAX_RUNS_AT_ONCE:
            raise HTTPException(429, f"{MAX_RUNS_AT_ONCE} runs are under way. Wait for one, or stop one.")
        playing = _BackgroundRun(play, self._closing)
        playing.thread.start()
        self._playing.append(playing)
        if key:
            self._asked.put(key, playing.stored)
        return await asyncio.wrap_future(playing.stored)

    def waiting_for(self, run: str) -> Mapping[str, str]:
        """What each held-up model of a run is waiting for, if this server plays it."""
        return next((one.reasons for one in self._playing if one.run == run and one.thread.is_alive()), {})

    def finish(self) -> None:
        """Once `closing` is set, give the calls in flight time to be stored."""
        deadline = time.monotonic() + GRACE_SECONDS
        for playing in self._playing:
            playing.thread.join(max(0, deadline - time.monotonic()))
