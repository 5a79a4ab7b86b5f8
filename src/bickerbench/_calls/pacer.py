"""Keeping one model's calls inside its rate limits, as the settings give them and as its replies do."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf

from bickerbench._calls import clock
from bickerbench._calls.control import Control
from bickerbench._calls.gauge import MINUTE, Gauge
from bickerbench._calls.seat import Rate
from bickerbench._calls.shared import Timetable
from bickerbench._providers.faults import Throttled
from bickerbench._providers.limits import Unit, allowances


@dataclass(frozen=True, slots=True)
class Ticket:
    number: int
    tokens: int


class Pacer:
    """Calls take turns. A rate spaces them evenly; a gauge stops them when too little is left."""

    def __init__(self, key: str, rates: Iterable[Rate], control: Control, timetable: Timetable) -> None:
        self._key, self._control, self._timetable = key, control, timetable
        self._rates: list[Rate] = []
        self._gauges: dict[Unit, Gauge] = {}
        self._free_tpm = inf
        for rate in dict.fromkeys(rates):
            if rate.assumed and rate.unit == "tokens":
                self._gauges["tokens"], self._free_tpm = Gauge(rate.limit), rate.limit
            else:
                self._rates.append(rate)
        self._queue = asyncio.Lock()
        self._landed = asyncio.Event()
        self._flying: dict[Unit, int] = {"requests": 0, "tokens": 0}
        self._most_flying = inf
        self._issued = 0
        self._held_until, self._held_for = -inf, ""
        self._refunds = True

    async def admit(self, tokens: int, label: str) -> Ticket:
        """`tokens` includes the reply's limit, which providers count up front."""
        async with self._queue:
            await self._wait_for_room(tokens, label)
            for rate in tuple(self._rates):
                if (wait := await self._timetable.reserve(rate.key, self._spacing(rate, tokens))) > 0:
                    await self._control.sleep(wait, label, f"to keep to {rate.limit:,g} {rate.unit} a minute")
                    await self._wait_for_room(tokens, label)
            self._issued += 1
            self._flying["requests"] += 1
            self._flying["tokens"] += tokens
            return Ticket(self._issued, tokens)

    async def land(self, ticket: Ticket, headers: Mapping[str, str], used: int | None) -> None:
        self._flying["requests"] -= 1
        self._flying["tokens"] -= ticket.tokens
        self._most_flying += 1
        self._read(headers, ticket.number, used or 0)
        self._landed.set()
        if used is not None and (self._refunds or "tokens" in self._gauges):
            for rate in tuple(self._rates):
                if rate.unit == "tokens":
                    change = self._spacing(rate, used) - self._spacing(rate, ticket.tokens)
                    await self._timetable.reserve(rate.key, change)

    def hold(self, seconds: float, reason: str) -> None:
        """Send nothing for a while, whichever call was told to wait."""
        if clock.now() + seconds > self._held_until:
            self._held_until, self._held_for = clock.now() + seconds, reason

    def throttled(self, fault: Throttled) -> None:
        """Keep to a limit that the provider has named and that no header covers."""
        self._refunds = False  # it may not give back what a reply left unused
        named: dict[Unit, int | None] = {"requests": fault.rpm}
        named["tokens"] = None if "tokens" in self._gauges else fault.tpm
        for unit, limit in named.items():
            if limit and not any(rate.unit == unit and rate.limit <= limit for rate in self._rates):
                self._rates.append(Rate(f"{self._key}/named {unit}", unit, limit))
        if fault.retry_after:
            self.hold(fault.retry_after, "for the rate limit, as the provider asked")

    def _spacing(self, rate: Rate, tokens: int) -> float:
        if rate.unit == "requests":
            return MINUTE / rate.limit
        # Even spacing lets one call too many into a minute. A gauge stops that one; else leave room for it.
        room = rate.limit if "tokens" in self._gauges else rate.limit - tokens
        return MINUTE * tokens / max(room, tokens, 1)

    async def _wait_for_room(self, tokens: int, label: str) -> None:
        while True:
            self._control.check()
            self._landed.clear()
            if (wait := self._held_until - clock.now()) > 0:
                await self._control.sleep(wait, label, self._held_for)
                self._most_flying = 1  # feel the way: one call, then twice as many each time
            elif short := self._shortage(tokens):
                unit, wait = short
                reason = f"for the provider's limit of {self._gauges[unit].limit:,g} {unit} to refill"
                if self._flying["requests"]:
                    await self._control.sleep(wait, label, reason, until=self._landed)
                else:
                    await self._control.sleep(wait, label, reason)
                    self._most_flying = 1
            elif self._flying["requests"] >= self._most_flying:
                await self._landed.wait()
            else:
                return

    def _shortage(self, tokens: int) -> tuple[Unit, float] | None:
        for unit, gauge in self._gauges.items():
            # A call above the limit is sent anyway, so that the provider can say what would fit.
            needed = min(tokens if unit == "tokens" else 1, gauge.limit) + self._flying[unit]
            if wait := MINUTE if needed > gauge.limit else gauge.wait_for(needed, clock.now()):
                return unit, wait
        return None

    def _read(self, headers: Mapping[str, str], number: int, tokens: int) -> None:
        stated, now = allowances(headers), clock.now()
        self._gauges |= {one.unit: Gauge(one.limit) for one in stated if one.unit not in self._gauges}
        for unit, gauge in self._gauges.items():
            gauge.used(tokens if unit == "tokens" else 1, now)
        for allowance in stated:
            self._gauges[allowance.unit].told(allowance, number, now)
            if allowance.unit == "tokens" and allowance.limit > self._free_tpm:
                self._rates, self._free_tpm = [rate for rate in self._rates if not rate.assumed], inf
