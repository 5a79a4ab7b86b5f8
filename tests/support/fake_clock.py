"""A clock that skips ahead whenever all that is left to do is to wait."""

import asyncio
import time

import pytest

from bickerbench._models.calls import clock
from bickerbench._models.calls.pacer import Pacer


class SkippingClock:
    """Only skipped time counts, so a loaded machine changes nothing."""

    def __init__(self):
        self.elapsed = 0.0
        self.in_flight = 0
        self._alarms = []

    def now(self):
        self.elapsed += 1e-6  # no two moments are the same
        return self.elapsed

    async def wait(self, event, seconds):
        self._alarms.append(alarm := self.elapsed + seconds)
        give_up = time.monotonic() + seconds
        try:
            while self.elapsed < alarm and not event.is_set():
                await asyncio.sleep(0.001)
                idle = not self.in_flight or time.monotonic() > give_up
                if idle and alarm == min(self._alarms) and not event.is_set():
                    self.elapsed = max(self.elapsed, alarm)
        finally:
            self._alarms.remove(alarm)


@pytest.fixture
def fake_clock(monkeypatch):
    fake, admit, land = SkippingClock(), Pacer.admit, Pacer.land

    async def counted_admit(*arguments):
        ticket = await admit(*arguments)
        fake.in_flight += 1
        return ticket

    async def counted_land(*arguments):
        await land(*arguments)
        fake.in_flight -= 1

    monkeypatch.setattr(clock, "now", fake.now)
    monkeypatch.setattr(clock, "wait", fake.wait)
    monkeypatch.setattr(Pacer, "admit", counted_admit)
    monkeypatch.setattr(Pacer, "land", counted_land)
    return fake
