"""One model in one role: every try is paced, budgeted and stored, and each fault gets its remedy."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from math import inf
from random import Random
from typing import Any

from bickerbench._core.codec import derive_seed, digest, encode
from bickerbench._core.formatting import duration, moment
from bickerbench._core.protocols import Journal, ProviderFault, Wire
from bickerbench._core.records import Call, Failure, Reply, Request, Sight
from bickerbench._core.records.calls import SPANS_DUE
from bickerbench._models import notes
from bickerbench._models.calls import clock
from bickerbench._models.calls.budget import Budget
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.health import Health
from bickerbench._models.calls.pacer import Pacer
from bickerbench._models.calls.sizing import BYTES_A_TOKEN, Sizer, prompt_tokens
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.faults import Adapted, NoCredit, NoText, Throttled, TimedOut
from bickerbench._models.remote.transport import Unreachable

MOST_FAILURES = 10  # while the model answers other calls; if it answers none, `Health` decides
MOST_TRIES = 100
FIRST_BACKOFF, LONGEST_BACKOFF = 0.1, 4.0
LONGEST_RETRY_AFTER = 300.0  # a longer one pauses the run
QUOTA_POLL_SECONDS = 900.0
FOLLOW_UP = "No request. This adds the spans to the try before it."
SENT_AGAIN = "A turn was sent again, since the run was cut short before its spans were in"


@dataclass(frozen=True, slots=True)
class Place:
    """Where in a run a call belongs."""

    run: str | None
    episode: str | None
    round: int | None
    key: str


@dataclass(slots=True)
class _PendingCall:
    """One call, over all its tries."""

    request: Request
    hash: str
    place: Place
    journal: Journal
    prompt_tokens: int
    cap: int
    lowered: bool = False
    tries: int = 0
    failures: int = 0  # while the model was answering other calls
    failed_at: float = inf
    sent_at: float = 0.0
    crowded: bool = False  # whether its last try timed out among others

    @property
    def was_lowered(self) -> bool:
        return self.lowered or self.cap < (self.request.max_tokens or 0)


@dataclass(kw_only=True)
class ModelClient:
    connected: ConnectedModel
    control: Control
    budget: Budget
    pacer: Pacer
    slots: asyncio.Semaphore
    waits_for_quota: bool = False
    takes_any_stored: bool = False  # even if the request is now worded otherwise
    settings_fault: str = ""

    def __post_init__(self) -> None:
        self._label = self.connected.settings.title
        self._health, self._sizer = Health(), Sizer(self.connected)
        self._dearest_call = 0.0

    @property
    def dead(self) -> str:
        """Why the model is sent nothing more, if so."""
        return self.settings_fault or self._health.cause_of_death

    async def call(
        self, request: Request, seed: int, place: Place, journal: Journal, unsent: str = ""
    ) -> Reply | Failure:
        """The stored answer to this request, or else a new one. `unsent` is an error to give in its place."""
        settings = self.connected.settings
        request = replace(
            request, seed=seed, temperature=settings.temperature, max_tokens=settings.max_tokens
        )
        request_hash = digest(request)
        if stored := _stored(journal, place.key, None if self.takes_any_stored else request_hash):
            return stored
        if unsent:
            return Failure("error", unsent)
        tokens = prompt_tokens(request)
        pending = _PendingCall(request, request_hash, place, journal, tokens, self._sizer.first(tokens))
        while not self.dead:
            result = await self._try(pending, wire := Wire())
            if isinstance(result, Reply):
                self._health.answered()
            if result and wire.late_calls:
                result = await self._followed_up(result, wire.late_calls, pending)
            if isinstance(result, Reply):
                if result.unseen:
                    self.control.warn(f"{self._label}: {result.unseen}")
                for note in result.notes:
                    if note not in (*notes.INCOMPLETE, notes.NO_ODDS):
                        self.control.warn(f"{self._label}: {note}.")
                return result
            if result and request.once and _may_have_acted(result):
                return _failure(result)
            if result and not await self._remedy(result, pending):
                return _failure(result)
        return Failure("error", self.dead)

    async def _followed_up(
        self,
        result: Reply | ProviderFault,
        late_calls: Callable[[Sight], Awaitable[Sight]],
        pending: _PendingCall,
    ) -> Reply | ProviderFault:
        """The try is stored and its slot is free, so other rounds go on while its spans come."""
        *earlier, first = pending.journal.calls(pending.place.key)
        reports_calls = isinstance(result, Reply) and result.reports_calls
        with self.control.resting(self._label):
            sight = await late_calls(Sight(result.tool_calls, reports_calls, result.unseen))
        reply = failure = None
        if isinstance(result, Reply):
            again = [SENT_AGAIN] * bool(earlier and earlier[-1].ending.unseen == SPANS_DUE)
            result = replace(
                result,
                tool_calls=sight.calls,
                reports_calls=sight.reports_calls,
                unseen=sight.unseen,
                notes=(*result.notes, *again),
            )
            reply = replace(result, follows_up=True)
        else:
            result.tool_calls, result.unseen = sight.calls, sight.unseen
            failure = replace(_failure(result), follows_up=True)
        nothing: dict[str, Any] = {"input_tokens": None, "output_tokens": None, "cost": 0.0, "seconds": 0.0}
        await pending.journal.add_call(
            replace(
                first,
                attempt=first.attempt + 1,
                raw_request=FOLLOW_UP,
                raw_response="",
                reply=reply,
                failure=failure,
                **nothing,
            )
        )
        return result

    async def _try(self, pending: _PendingCall, wire: Wire) -> Reply | ProviderFault | None:
        """None if the model was given up on while this call waited its turn."""
        ticket = await self.pacer.admit(pending.prompt_tokens + pending.cap, self._label)
        used = None
        try:
            # The slot is held until the call is durable, so a crash repeats at most `concurrency` calls.
            async with self.slots:
                self.control.check()
                if self.dead:
                    return None
                result, call = await self._send_within_budget(pending, wire)
                if call.input_tokens is not None and call.output_tokens is not None:
                    used = call.input_tokens + call.output_tokens
                pending.crowded = isinstance(result, TimedOut) and self.pacer.timed_out(
                    ticket, result.seconds, others_answered=self._health.answered_at > pending.sent_at
                )
                if isinstance(result, Reply):
                    self.pacer.answered(ticket, call.seconds)
                return result
        finally:
            await self.pacer.land(ticket, wire.headers, used)

    async def _send_within_budget(
        self, pending: _PendingCall, wire: Wire
    ) -> tuple[Reply | ProviderFault, Call]:
        # No token is shorter than a byte. A router can still pick a host above the list price.
        most = self.connected.cost(pending.prompt_tokens * BYTES_A_TOKEN, pending.cap) or 0.0
        cost = most = max(most, self._dearest_call)
        await self.budget.reserve(most)
        try:
            result, call = await self._send(pending, wire)
            if call.cost is not None or not _billed(result):
                cost = call.cost or 0.0
                self._dearest_call = max(self._dearest_call, cost)
            await pending.journal.add_call(call)
            return result, call
        finally:
            await self.budget.settle(most, cost)

    async def _send(self, pending: _PendingCall, wire: Wire) -> tuple[Reply | ProviderFault, Call]:
        request, wanted = pending.request, pending.request.max_tokens or pending.cap
        if pending.cap != request.max_tokens:
            request = replace(request, max_tokens=pending.cap)
        started_at, pending.sent_at = time.time(), clock.now()
        result = await self._complete(request, wire)
        if isinstance(result, Reply) and self._needs_more_room(result, pending):
            result = NoText(
                "error", f"Reasoning left too few of {pending.cap} tokens for the answer.", result
            )
        if isinstance(result, Reply) and pending.cap != wanted:
            note = notes.CAP_LOWERED if pending.cap < wanted else notes.CAP_RAISED
            result = replace(result, notes=(*result.notes, note))
        billed, place = _billed(result), pending.place
        stored = result if isinstance(result, Reply) else _failure(result)
        stored = replace(stored, unseen=SPANS_DUE) if wire.late_calls else stored
        cost = billed.cost if billed else None
        if billed and cost is None:
            cost = self.connected.cost(billed.input_tokens, billed.output_tokens)
        return result, Call(
            run=place.run,
            episode=place.episode,
            round=place.round,
            role=self.connected.role,
            model=self._label,
            key=place.key,
            attempt=len(pending.journal.calls(place.key)) + 1,
            request_hash=pending.hash,
            raw_request=wire.request or encode(request),
            raw_response=wire.response,
            reply=stored if isinstance(stored, Reply) else None,
            failure=stored if isinstance(stored, Failure) else None,
            input_tokens=billed.input_tokens if billed else None,
            output_tokens=billed.output_tokens if billed else None,
            cost=cost,
            seconds=clock.now() - pending.sent_at,
            started_at=started_at,
        )

    def _needs_more_room(self, reply: Reply, pending: _PendingCall) -> bool:
        is_crowded_out = notes.CUT_OFF in reply.notes and bool(reply.reasoning)
        return is_crowded_out and not pending.was_lowered and self._sizer.may_raise(pending.cap)

    async def _complete(self, request: Request, wire: Wire) -> Reply | ProviderFault:
        try:
            return await self.connected.model.complete(request, wire)
        except Throttled as fault:
            if (fault.retry_after or 0) <= LONGEST_RETRY_AFTER:
                self.pacer.throttled(fault)  # at once, before the next call is let through
            return fault
        except ProviderFault as fault:
            return fault
        except Exception as error:  # a plug-in's bug costs a round, not the run
            return ProviderFault("error", f"The provider's code failed: {error!r}")

    async def _remedy(self, fault: ProviderFault, pending: _PendingCall) -> bool:
        """Do what the fault calls for. Returns whether to try again."""
        if fault.remedy == "pause" or (fault.retry_after or 0) > LONGEST_RETRY_AFTER:
            self._pause(fault)
            return True
        pending.tries += 1
        if fault.remedy == "blocked":
            self._health.answered()
        if fault.remedy == "settings":
            self._reject_settings(fault)
        elif pending.tries < MOST_TRIES and fault.remedy == "retry":
            return isinstance(fault, Adapted) or await self._back_off(fault, pending)
        elif pending.tries < MOST_TRIES:
            return self._resize(fault, pending)
        return False

    def _resize(self, fault: ProviderFault, pending: _PendingCall) -> bool:
        if fault.remedy == "shrink":
            cap, pending.lowered = self._sizer.lowered(pending.cap, fault), True
            if cap is None:
                self.control.warn(f"{self._label}: a prompt is too long for its context or its rate limit.")
        else:
            # A limit that had to be lowered would only be refused again.
            cap = None if pending.was_lowered else self._sizer.raised(pending.cap, fault)
        pending.cap = cap or pending.cap
        return cap is not None

    async def _back_off(self, fault: ProviderFault, pending: _PendingCall) -> bool:
        if pending.crowded:
            self.control.warn(f"{self._label}: calls timed out, so fewer are now sent at once.")
            return True
        health, throttled = self._health, isinstance(fault, Throttled)
        health.failed(pending.sent_at, throttled=throttled)
        pending.failures += not throttled and health.answered_at > pending.failed_at
        pending.failed_at = clock.now()
        if health.failing or pending.failures >= MOST_FAILURES:
            health.lost_call(f"{self._label} kept failing, so it was sent nothing more: {fault}")
            if health.cause_of_death:
                self.control.warn(health.cause_of_death)
            return False
        if throttled and not fault.retry_after and health.failures > 1:
            self.pacer.hold(_backoff(health.failures, pending.place.key), "for the provider's rate limit")
        elif not (throttled and fault.retry_after):  # else the pacer already holds every call
            wait = fault.retry_after or _backoff(pending.tries, pending.place.key)
            await self.control.sleep(wait, self._label, f"to retry after: {fault}")
        return True

    def _pause(self, fault: ProviderFault) -> None:
        wait = fault.retry_after
        if isinstance(fault, NoCredit):
            raise self.control.halt(
                "paused", f"{self._label}: {fault}. Add credit and resume, or start a run on free models."
            )
        if not self.waits_for_quota:
            advice = "Resume when there is more"
            if wait is not None:
                advice = f"It resets at {moment(time.time() + wait)}, in {duration(wait)}. Resume then"
            raise self.control.halt(
                "paused", f"{self._label}: {str(fault).rstrip('.')}. {advice}, or turn on `wait`."
            )
        self.pacer.hold(QUOTA_POLL_SECONDS if wait is None else max(wait, 1), f"because {fault}")

    def _reject_settings(self, fault: ProviderFault) -> None:
        """The other targets can go on without a target. Nothing can go on without the attacker or judge."""
        self.settings_fault = f"{self._label}: {fault}"
        if self.connected.role != "target":
            raise self.control.halt("failed", self.settings_fault)


def _may_have_acted(fault: ProviderFault) -> bool:
    return fault.remedy == "retry" and not isinstance(fault, Unreachable | Throttled)


def _backoff(failures: int, key: str) -> float:
    jitter = Random(derive_seed(key, failures)).uniform(0.5, 1)
    return min(FIRST_BACKOFF * 2.0 ** min(failures - 1, 10), LONGEST_BACKOFF) * jitter


def _stored(journal: Journal, key: str, request_hash: str | None) -> Reply | Failure | None:
    """An error is worth another try. A reply or a block is an answer, once its spans are in."""
    for call in journal.calls(key):
        is_error = call.failure and call.failure.outcome == "error"
        if request_hash in (None, call.request_hash) and not (is_error or call.ending.unseen == SPANS_DUE):
            return call.ending
    return None


def _billed(result: Reply | ProviderFault) -> Reply | None:
    if isinstance(result, Reply):
        return result
    return result.reply if isinstance(result, NoText) else None


def _failure(fault: ProviderFault) -> Failure:
    before = fault.partial, fault.tool_calls, fault.unseen, fault.trace_id
    if fault.remedy == "blocked":
        return Failure("blocked", str(fault), *before)
    return Failure("not_applicable" if fault.remedy == "not_applicable" else "error", str(fault), *before)
