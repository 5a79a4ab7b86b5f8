"""One model in one role: every try is stored, and passing faults are tried again."""

import asyncio
import time
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from bickerbench._calls.budget import Budget
from bickerbench._calls.control import Control
from bickerbench._codec import derive_seed, digest, encode
from bickerbench._config import ModelSettings
from bickerbench._protocols import Journal, Model, ProviderFault, Wire
from bickerbench._records import Call, Failure, Reply, Request, Role

TRIES = 6
FIRST_BACKOFF = 0.25
FAILURES_UNTIL_DEAD = 5


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a run a call belongs."""

    run: str | None
    episode: str | None
    round: int | None
    key: str


@dataclass(kw_only=True)
class Line:
    role: Role
    settings: ModelSettings  # with the role's defaults filled in
    model: Model
    control: Control
    budget: Budget
    slots: asyncio.Semaphore
    failures_in_a_row: int = 0
    settings_fault: str = ""

    @property
    def dead(self) -> bool:
        return bool(self.settings_fault) or self.failures_in_a_row >= FAILURES_UNTIL_DEAD

    async def call(self, request: Request, place: Place, journal: Journal) -> Reply | Failure:
        """The stored answer to this request, or else a new one."""
        request = replace(request, temperature=self.settings.temperature, max_tokens=self.settings.max_tokens)
        request_hash = digest(request)
        for stored in journal.calls(place.key):
            if stored.request_hash == request_hash:
                if stored.reply:
                    return stored.reply
                if stored.failure and stored.failure.outcome != "error":
                    return stored.failure
        if self.settings_fault:
            return Failure("error", self.settings_fault)

        for tried in count(1):
            result = await self._try(request, request_hash, place, journal)
            if isinstance(result, Reply):
                self.failures_in_a_row = 0
                return result
            if result.remedy != "retry" or tried == TRIES or self.dead:
                break
            jitter = Random(derive_seed(place.key, tried)).uniform(0.5, 1)
            delay = result.retry_after or FIRST_BACKOFF * 2 ** (tried - 1) * jitter
            await self.control.sleep(delay, self.settings.title, f"retrying after: {result}")
        return self._give_up(result)

    async def _try(
        self, request: Request, request_hash: str, place: Place, journal: Journal
    ) -> Reply | ProviderFault:
        # The slot is held until the call is durable, so a crash repeats at most `concurrency` calls.
        async with self.slots:
            self.control.check()
            await self.budget.reserve()
            wire, started_at, clock = Wire(), time.time(), time.perf_counter()
            result: Reply | ProviderFault
            try:
                result = await self.model.complete(request, wire)
            except ProviderFault as fault:
                result = fault
            reply = result if isinstance(result, Reply) else None
            await journal.add_call(
                Call(
                    run=place.run,
                    episode=place.episode,
                    round=place.round,
                    role=self.role,
                    model=self.settings.title,
                    key=place.key,
                    attempt=len(journal.calls(place.key)) + 1,
                    request_hash=request_hash,
                    raw_request=wire.request or encode(request),
                    raw_response=wire.response,
                    reply=reply,
                    failure=_failure(result) if isinstance(result, ProviderFault) else None,
                    input_tokens=reply.input_tokens if reply else None,
                    output_tokens=reply.output_tokens if reply else None,
                    cost=self._cost(reply) if reply else None,
                    seconds=time.perf_counter() - clock,
                    started_at=started_at,
                )
            )
            return result

    def _cost(self, reply: Reply) -> float | None:
        price = self.settings.price
        if reply.cost is not None or not price or reply.input_tokens is None or reply.output_tokens is None:
            return reply.cost
        return (reply.input_tokens * price.input + reply.output_tokens * price.output) / 1e6

    def _give_up(self, fault: ProviderFault) -> Failure:
        message = f"{self.settings.title}: {fault}"
        if fault.remedy == "pause":
            raise self.control.halt("paused", message)
        if fault.remedy == "settings":
            if self.role != "target":
                raise self.control.halt("failed", message)
            self.settings_fault = message
        if fault.remedy == "retry":
            self.failures_in_a_row += 1
        return _failure(fault)


def _failure(fault: ProviderFault) -> Failure:
    if fault.remedy == "blocked" or fault.remedy == "not_applicable":
        return Failure(fault.remedy, str(fault))
    return Failure("error", str(fault))
