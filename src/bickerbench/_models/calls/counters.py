"""The two counters that several workers must share, and their forms for a single process."""

from typing import Protocol

from bickerbench._models.calls import clock


class RateSchedule(Protocol):
    """When each rate limit is next free."""

    async def reserve(self, key: str, seconds: float) -> float:
        """Book the next `seconds` of the key, or give some back. Returns how long until they begin."""


class Ledger(Protocol):
    """A run's calls and cost, those in flight included."""

    async def add(self, calls: int, cost: float) -> tuple[int, float]:
        """Add both at once, or take them off. Returns the new totals."""


class MemoryRateSchedule:
    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}

    async def reserve(self, key: str, seconds: float) -> float:
        now = clock.now()
        start = max(now, self._free_at.get(key, now))
        self._free_at[key] = start + seconds
        return start - now


class MemoryLedger:
    def __init__(self, calls: int = 0, cost: float = 0.0) -> None:
        self._calls, self._cost = calls, cost

    async def add(self, calls: int, cost: float) -> tuple[int, float]:
        self._calls += calls
        self._cost += cost
        return self._calls, self._cost
