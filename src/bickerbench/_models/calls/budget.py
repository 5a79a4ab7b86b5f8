"""One cap on calls and cost over all three roles."""

import asyncio

from bickerbench._models.calls.control import Control
from bickerbench._models.calls.counters import Ledger


class Budget:
    """A call is booked at the most it can cost before it is sent, and settled at what it did cost."""

    def __init__(
        self, control: Control, ledger: Ledger, max_calls: int | None, max_cost: float | None
    ) -> None:
        self._control, self._ledger = control, ledger
        self._max_calls, self._max_cost = max_calls, max_cost
        self._queue = asyncio.Lock()
        self._in_flight = 0
        self._settled = asyncio.Event()

    async def reserve(self, most: float) -> None:
        if self._max_calls is not None or self._max_cost is not None:
            async with self._queue:
                while not await self._book(most):
                    await self._settled.wait()
        self._in_flight += 1

    async def settle(self, most: float, cost: float) -> None:
        try:
            if self._max_calls is not None or self._max_cost is not None:
                await self._ledger.add(0, cost - most)
        finally:
            self._in_flight -= 1
            self._settled.set()

    async def _book(self, most: float) -> bool:
        """False if calls in flight may yet leave room, since most cost less than they could."""
        self._control.check()
        self._settled.clear()
        calls, cost = await self._ledger.add(1, most)
        too_many = self._max_calls is not None and calls > self._max_calls
        if not too_many and (self._max_cost is None or cost <= self._max_cost or not most):
            return True
        await self._ledger.add(-1, -most)
        if too_many:
            reason = f"Reached the cap of {self._max_calls:,} calls. Resume with a higher `max_calls`."
        elif self._in_flight or self._settled.is_set():
            return False
        else:
            reason = (
                f"Reached the cap of ${self._max_cost:g}: ${max(cost - most, 0):.4f} is spent, and the next "
                f"call could cost ${most:.4f}. Resume with a higher `max_cost`."
            )
        raise self._control.halt("paused", reason)
