"""Stopping a run in good order, and saying what it is waiting for."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from bickerbench._core.errors import Halt
from bickerbench._core.formatting import duration
from bickerbench._core.records import Notice, RunStatus
from bickerbench._models.calls import clock


class Control:
    """Once halted, no new call starts. Calls in flight finish and are stored."""

    def __init__(self) -> None:
        self.status: RunStatus = "running"
        self.reason = ""
        self.notices: list[Notice] = []  # what came to light while playing; it only grows
        self.halted = asyncio.Event()
        self.at_rest: Counter[str] = Counter()  # by model: the calls that only wait for their spans
        self.on_rest: Callable[[], None] = lambda: None
        self.dropped = False  # whether the calls in flight were given up
        self._waits: list[tuple[float, str, str]] = []
        self._playing: set[asyncio.Task[Any]] = set()

    @property
    def waiting(self) -> dict[str, str]:
        """A held-up model's label, to what it is waiting for. The longest wait speaks for a model."""
        now = clock.now()
        return dict.fromkeys(+self.at_rest, "waiting for spans") | {
            model: f"waiting {duration(max(end - now, 0))} {why}" for end, model, why in sorted(self._waits)
        }

    @contextmanager
    def resting(self, model: str) -> Iterator[None]:
        self.at_rest[model] += 1
        self.on_rest()
        try:
            yield
        finally:
            self.at_rest[model] -= 1

    @contextmanager
    def droppable(self) -> Iterator[None]:
        """Work that ends at once, with its calls in flight, when somebody will not wait for those."""
        task = asyncio.current_task()
        assert task
        self._playing.add(task)
        try:
            yield
        except asyncio.CancelledError:
            if self.dropped and not task.uncancel():
                raise Halt(self.reason) from None
            raise
        finally:
            self._playing.discard(task)

    def drop(self) -> None:
        """Once it is halted."""
        self.dropped = True
        for task in self._playing:
            task.cancel()

    def warn(self, text: str) -> None:
        if (notice := Notice("warning", text)) not in self.notices:
            self.notices.append(notice)

    def halt(self, status: RunStatus, reason: str) -> Halt:
        """The first reason stands. Returns the exception that ends the caller's episode."""
        if not self.halted.is_set():
            self.status, self.reason = status, reason
            self.halted.set()
        return Halt(self.reason)

    def check(self) -> None:
        if self.halted.is_set():
            raise Halt(self.reason)

    async def sleep(
        self, seconds: float, model: str, reason: str, until: asyncio.Event | None = None
    ) -> None:
        """Wait, unless the run is halted or `until` is set first. `reason` follows "waiting 5 s"."""
        self._waits.append(wait := (clock.now() + seconds, model, reason))
        try:
            await clock.wait(until or self.halted, seconds)
        finally:
            self._waits.remove(wait)
        self.check()
