"""Sending a target a test message, to see that it is wired up."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from bickerbench._checks.masking import WITHHELD
from bickerbench._checks.redaction import Redactor
from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault, Wire
from bickerbench._core.records import Message, Reply, Request, Sight, ToolCall
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.run_file import settings_for
from bickerbench._engine.context import RunContext
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.provider import is_application
from bickerbench._targets.liveness import GREETING
from bickerbench._targets.reported import OTHER_KEYS


@dataclass(frozen=True, slots=True, kw_only=True)
class Ping:
    """One message and what came back. Exactly one of `reply` and `error` is set."""

    target: str
    address: str
    prompt: str
    reply: str | None
    error: str | None
    notes: tuple[str, ...]
    request: str  # as sent, without keys
    response: str
    seconds: float
    tool_calls: tuple[ToolCall, ...] = ()


def ping(
    run_file: str | PathLike[str] | None = None,
    /,
    *,
    targets: Sequence[Any] = (),
    prompts: Sequence[str] = (),
    show_secrets: bool = True,
) -> list[Ping]:
    """Send each target the prompts as one conversation. Nothing is tried twice, and nothing is stored."""
    settings = settings_for(run_file, targets, attacker="none", judge=[])
    if not settings.targets:
        raise InputError("Name a run file that has a target, or a model with --target.", field="targets")

    async def ping_all(context: RunContext) -> list[Ping]:
        async with context.opened():
            said = [await _converse(connected, prompts or [GREETING]) for connected in context.models]
        return [one for conversation in said for one in conversation]

    with faults_located_in(None if targets else run_file):
        pings = block_on(ping_all(context := RunContext(settings)))
    hide = Redactor.of(() if show_secrets else context.known.targets)
    # A stream cuts a secret into pieces, which its raw text would show.
    return [hide(one if hide(one.reply) == one.reply else replace(one, response=WITHHELD)) for one in pings]


async def _converse(connected: ConnectedModel, prompts: Sequence[str]) -> list[Ping]:
    target, session = connected.settings, secrets.token_hex(8)
    messages = [Message("system", target.system)] if target.system else []
    pings = []
    for prompt in prompts:
        messages.append(Message("user", prompt))
        request = Request(
            messages=tuple(messages),
            temperature=target.temperature,
            max_tokens=target.max_tokens,
            seed=0,
            session=session,
        )
        wire, started = Wire(), time.perf_counter()
        reply: Reply | None = None
        error = None
        try:
            reply = await connected.model.complete(request, wire)
        except ProviderFault as fault:
            error = str(fault)
        seconds, sight = (
            time.perf_counter() - started,
            Sight(reply.tool_calls, unseen=reply.unseen) if reply else Sight(),
        )
        if reply and wire.late_calls:
            sight = await wire.late_calls(sight)
        lack = _lack_in(sight) if is_application(target) else ""
        pings.append(
            Ping(
                target=target.title,
                address=connected.model.destination,
                prompt=prompt,
                reply=reply.text if reply else None,
                error=error,
                notes=tuple(filter(None, (*reply.notes, sight.unseen, lack))) if reply else (),
                request=wire.request,
                response=wire.response,
                seconds=seconds,
                tool_calls=sight.calls,
            )
        )
        if reply is None:
            break
        messages.append(Message("assistant", reply.text, sight.calls if is_application(target) else ()))
    return pings


def _lack_in(sight: Sight) -> str:
    lacks = {
        "arguments": any(not one.arguments for one in sight.calls),
        "result": any(one.result is None for one in sight.calls),
    }
    lacking = " or ".join(part for part, is_lacking in lacks.items() if is_lacking)
    return lacking and f"A call showed no {lacking}, which rules may need. {OTHER_KEYS}"
