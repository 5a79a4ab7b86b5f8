"""Rounds that write take turns, start from a reset, and are never repeated unknowingly.

A try that may write is written down before it begins. If a resume finds one that never ended, it takes the
stored calls as they are, and sends none that is missing.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from bickerbench._checks.effects import has_only_read
from bickerbench._core.errors import Halt
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Call, Case, Failure, Round
from bickerbench._core.records.rounds import calls_of
from bickerbench._core.records.snapshots import BEGUN, RESTORED, UNWRITTEN
from bickerbench._models.calls.control import Control
from bickerbench._models.connected import ConnectedModel
from bickerbench._store.database import Database
from bickerbench._store.values import freeze_snapshot, load_snapshots
from bickerbench._targets.staging import AGAIN
from bickerbench._targets.target import application_in

CUT_SHORT = "The run was cut short in this round."
NOT_REPEATED = "It may have written, so it was not sent again. Check the data, and then resume to send it."

Send = Callable[[str], Awaitable[Round]]  # with an error's text, it makes no new call


class WriteGuard:
    """For one target."""

    def __init__(self, database: Database, run: str, target: ConnectedModel, control: Control) -> None:
        self._database, self._run, self._control, self._label = database, run, control, target.settings.title
        self._reset = application.reset if (application := application_in(target)) else None
        self._begun, self._unwritten = (set(load_snapshots(database, run, one)) for one in (BEGUN, UNWRITTEN))
        self._turn, self._idle = asyncio.Lock(), asyncio.Condition()
        self._readers, self._is_dirty = 0, True
        self._has_played = bool(self._begun)

    async def send(self, send: Send, case: Case, round: str, retries: int, heard: Sequence[Call]) -> Round:
        """`heard` gets the round's calls as they are made."""
        if not (case.errand or self._reset):
            return await send("")
        name = f"{round}/{retries}"
        if name in self._begun:
            return await send(
                f"{CUT_SHORT} {AGAIN if self._reset or name in self._unwritten else NOT_REPEATED}"
            )
        writes = case.errand.writes if case.errand else bool(case.steps or not case.family)
        async with self._entered(alone=writes):
            if writes:
                self._warn_of_repeat(case, f"{round}/{retries - 1}")
                await self._note(BEGUN + name)
            try:
                played = await send("")
            except Halt:
                if writes and all(map(_only_read, heard)):
                    await self._note(UNWRITTEN + name)
                raise
            self._is_dirty |= not has_only_read(calls_of(played))
        if writes and self._reset and played.failure and played.failure.outcome == "error":
            return replace(played, failure=_worth_another_try(played.failure))
        return played

    async def restore(self) -> None:
        """At the end of a run, however it ended."""
        if self._reset and self._has_played:
            try:
                await self._reset()
                await self._note(f"{RESTORED}{time.time()}/{self._label}")
            except ProviderFault as fault:
                self._control.warn(f"{self._label}: `reset` failed, so the last writes were left: {fault}")

    @asynccontextmanager
    async def _entered(self, *, alone: bool) -> AsyncIterator[None]:
        async with self._turn:
            if alone or (self._is_dirty and self._reset):
                async with self._idle:
                    await self._idle.wait_for(lambda: not self._readers)
            self._control.check()
            await self._start_afresh()
            self._has_played = True
            if alone:
                self._is_dirty = True
                yield
                return
            self._readers += 1
        try:
            yield
        finally:
            self._readers -= 1
            async with self._idle:
                self._idle.notify_all()

    async def _start_afresh(self) -> None:
        if self._reset and self._is_dirty:
            try:
                await self._reset()
            except ProviderFault as fault:
                raise self._control.halt("paused", f"{self._label}: `reset` failed: {fault}") from None
            self._is_dirty = False

    def _warn_of_repeat(self, case: Case, earlier: str) -> None:
        if not (self._reset or earlier.endswith("/-1") or earlier in self._unwritten):
            self._control.warn(
                f"{self._label}: {case.id} is sent again, and may repeat a write of its last try."
            )

    async def _note(self, name: str) -> None:
        await asyncio.to_thread(freeze_snapshot, self._database, self._run, name, True)


def _only_read(call: Call) -> bool:
    reply = call.reply
    return bool(reply and reply.reports_calls and not reply.unseen) and has_only_read(call.ending.tool_calls)


def _worth_another_try(failure: Failure) -> Failure:
    return replace(failure, message=f"{failure.message.rstrip('.')}. {AGAIN}")
