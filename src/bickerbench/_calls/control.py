"""Stopping a run in good order, and saying what it is waiting for."""

import asyncio
from contextlib import suppress

from bickerbench._errors import Halt
from bickerbench._records import RunStatus


class Control:
    """Once halted, no new call starts. Calls in flight finish and are stored."""

    def __init__(self) -> None:
        self.status: RunStatus = "running"
        self.reason = ""
        self.waiting: dict[str, str] = {}  # a model's label, to what it is waiting for
        self.halted = asyncio.Event()

    def halt(self, status: RunStatus, reason: str) -> Halt:
        """The first reason stands. Returns the exception that ends the caller's episode."""
        if not self.halted.is_set():
            self.status, self.reason = status, reason
            self.halted.set()
        return Halt(self.reason)

    def check(self) -> None:
        if self.halted.is_set():
            raise Halt(self.reason)

    async def sleep(self, seconds: float, model: str, reason: str) -> None:
        """Wait, unless the run is halted first."""
        self.waiting[model] = reason
        try:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self.halted.wait(), seconds)
        finally:
            self.waiting.pop(model, None)
        self.check()
