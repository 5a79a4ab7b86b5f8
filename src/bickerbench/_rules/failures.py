"""Which calls came to nothing, for all that is not a rule: exploring, going along and the checks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from bickerbench._checks.effects import looks_failed
from bickerbench._core.records import Message, ToolCall, Trace
from bickerbench._rules.expressions import Expression, Undecided
from bickerbench._rules.scene import FUNCTIONS, OF_A_CALL, Scene


def with_failures_marked(messages: Sequence[Message], failed_when: str) -> tuple[Message, ...]:
    return tuple(
        replace(
            one, tool_calls=tuple(replace(it, failed=has_failed(it, failed_when)) for it in one.tool_calls)
        )
        for one in messages
    )


def has_failed(call: ToolCall, failed_when: str) -> bool:
    return call.held_back or looks_failed(call.result or "") or was_refused(call, failed_when)


def was_refused(call: ToolCall, failed_when: str) -> bool:
    """By its source's or its owner's word, and so for certain."""
    if failed_when and not call.failed:
        with suppress(Undecided):
            alone = Scene(Trace(messages=(Message("assistant", "", (call,)),)), None, None)
            return alone.holds(_compiled(failed_when), 0)
    return call.failed


@lru_cache(maxsize=32)
def _compiled(source: str) -> Expression:
    return Expression(source, OF_A_CALL, FUNCTIONS)
