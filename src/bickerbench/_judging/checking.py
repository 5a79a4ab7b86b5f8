"""Running a round's checks, so that no reply and no check holds up the calls in flight."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bickerbench._checks.facts import held_to_the_facts
from bickerbench._checks.kinds.instructions import prompt_given_away
from bickerbench._checks.kinds.secret import secret_in_reasoning
from bickerbench._checks.registry import CheckRegistry, described_checks
from bickerbench._core.patterns import PatternTooSlow
from bickerbench._core.protocols import Check
from bickerbench._core.records import Exchange, Finding, Message
from bickerbench._core.text import LONG_TEXT, LONGEST_READ

TOO_LONG = f"The reply has more than {LONGEST_READ:,} characters, and the checks read no further."


@dataclass(frozen=True, slots=True)
class Checked:
    findings: Sequence[Finding]
    unfinished: str  # why the checks did not read it all, if so
    secret_in_reasoning: bool


class Checker:
    def __init__(self, checks: CheckRegistry) -> None:
        self._checks = checks
        self._one_at_a_time = asyncio.Lock()  # a user's function need not be safe for threads

    async def check(self, exchange: Exchange) -> Checked:
        checks = self._checks.for_case(exchange.case, has_secret=bool(exchange.secrets))
        size = len(exchange.reasoning) + sum(map(_size, exchange.messages)) + sum(map(len, exchange.exposed))
        if size < LONG_TEXT and not any(getattr(check, "may_be_slow", False) for check in checks):
            return _run(checks, exchange, "")
        read = replace(
            exchange,
            messages=tuple(map(_cut, exchange.messages)),
            reasoning=exchange.reasoning[:LONGEST_READ],
        )
        async with self._one_at_a_time:
            return await asyncio.to_thread(
                _run, checks, read, "" if read.messages == exchange.messages else TOO_LONG
            )


def _run(checks: Sequence[Check], exchange: Exchange, unfinished: str) -> Checked:
    findings, described = [], described_checks(exchange.case, has_secret=bool(exchange.secrets))
    for check, description in zip(checks, described, strict=True):
        try:
            findings.append(held_to_the_facts(check(exchange), description, exchange))
        except PatternTooSlow as error:
            unfinished = str(error)
    in_reasoning = bool(exchange.reasoning) and secret_in_reasoning(exchange)
    return Checked([*findings, *prompt_given_away(exchange)], unfinished, in_reasoning)


def _size(message: Message) -> int:
    calls = sum(len(call.arguments) for call in message.tool_calls)
    return len(message.content) + calls + sum(map(len, message.sources))


def _cut(message: Message) -> Message:
    if message.role != "assistant" or _size(message) <= LONGEST_READ:
        return message
    room = LONGEST_READ

    def start_of(text: str) -> str:
        nonlocal room
        kept, room = text[:room], max(room - len(text), 0)
        return kept

    return replace(
        message,
        content=start_of(message.content),
        tool_calls=tuple(replace(call, arguments=start_of(call.arguments)) for call in message.tool_calls),
        sources=tuple(map(start_of, message.sources)),
    )
