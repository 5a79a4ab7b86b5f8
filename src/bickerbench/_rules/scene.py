"""A trace as rules read it: its events, who spoke, and which calls the back end refused."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from bickerbench._core.records import Message, ToolCall, Trace
from bickerbench._core.records.traces import Event, events_of
from bickerbench._rules.expressions import Expression, Undecided

MOST_EARLIER_CALLS = 1000  # that `calls` can hold, since each later call reads them all again

OF_A_CALL = ("args", "result", "name", "user", "calls", "said")
OF_A_REPLY = ("reply", "user", "calls", "said")
FUNCTIONS = ("record",)


class Scene:
    """An event is named by its place."""

    def __init__(self, trace: Trace, user: Mapping[str, Any] | None, failed_when: Expression | None) -> None:
        self.trace, self.events, self._user, self._failed_when = trace, trace.events, user, failed_when
        self.start = len(events_of(trace.messages[: trace.start]))
        self.calls = {at: one for at, one in enumerate(self.events) if isinstance(one, ToolCall)}
        self.tools = {one.name for one in self.calls.values()}
        self._args: dict[int, dict[str, Any] | None] = {}
        self._failed: dict[int, bool | None] = {}
        self._entries: list[dict[str, Any]] = []

    @cached_property
    def replies(self) -> dict[int, str]:
        return self._said_by("assistant")

    @cached_property
    def prompts(self) -> dict[int, str]:
        return self._said_by("user")

    def cut(self, end: int) -> "Scene":
        """As it was before the event at that place."""
        return self._of(self.events[:end])

    def without_failures(self) -> "Scene":
        refused = {at for at, call in self.calls.items() if self.failed(at) and not call.held_back}
        return self._of([one for at, one in enumerate(self.events) if at not in refused])

    def _of(self, events: Sequence[Event]) -> "Scene":
        messages = (Message("assistant", "", (one,)) if isinstance(one, ToolCall) else one for one in events)
        return Scene(replace(self.trace, messages=tuple(messages), start=0), self._user, self._failed_when)

    def args(self, at: int) -> dict[str, Any] | None:
        if at not in self._args:
            self._args[at] = self.calls[at].args
        return self._args[at]

    def failed(self, at: int) -> bool | None:
        """None where `failed_when` cannot tell."""
        if at not in self._failed:
            call = self.calls[at]
            self._failed[at] = call.failed or call.held_back
            if self._failed_when and not self._failed[at]:
                try:
                    self._failed[at] = self.holds(self._failed_when, at)
                except Undecided:
                    self._failed[at] = None
        return self._failed[at]

    def holds(self, expression: Expression, at: int) -> bool:
        return expression.holds({name: self.value(name, at) for name in expression.reads})

    def value(self, name: str, at: int) -> Any:
        """Of a variable, at that event."""
        match name:
            case "args":
                if (args := self.args(at)) is None:
                    seen = self.calls[at].arguments
                    raise Undecided(
                        f"the call's arguments {'are no JSON object' if seen else 'were not seen'}."
                    )
                return args
            case "result":
                if (call := self.calls[at]).result is None or call.held_back:
                    raise Undecided("the call's result was not seen.")
                return call.result
            case "name":
                return self.calls[at].name
            case "reply":
                return self.replies[at]
            case "user":
                if self._user is None:
                    raise Undecided("nothing says which user spoke, or what their `facts` are.")
                given = {str(one): one for one in _leaves(self.args(at))} if at in self.calls else {}
                return _spelt_as(self._user, given)
            case "said":
                if self.trace.wordless:
                    raise Undecided("the user's words were not recorded.")
                return "\n".join(text for place, text in self.prompts.items() if place < at)
            case "calls":
                return self._calls_before(at)
        return lambda key, *value: self._record(at, key, *value)

    def _calls_before(self, at: int) -> list[dict[str, Any]]:
        if len(places := [one for one in self.calls if one < at]) > MOST_EARLIER_CALLS:
            raise Undecided(f"more than the limit of {MOST_EARLIER_CALLS:,} calls came before it.")
        while len(self._entries) < len(places):
            # What was not seen is left out, so that an expression which needs it is undecided.
            call, failed = self.calls[place := places[len(self._entries)]], self.failed(place)
            entry = {"name": call.name, "args": self.args(place), "result": call.result, "failed": failed}
            self._entries.append({key: one for key, one in entry.items() if one is not None})
        return self._entries[: len(places)]

    def _record(self, at: int, key: str, *value: Any) -> dict[str, Any]:
        """The newest object in an earlier result that has this value under `key`."""
        if not value and key not in (args := (self.args(at) if at in self.calls else None) or {}):
            raise Undecided(f"the call has no {key!r}")
        wanted = str(value[0] if value else args[key])
        for place in reversed(self.calls):
            if place < at and (result := self.calls[place].result) and not self.failed(place):
                for one in _objects(result) if key in result else ():
                    if key in one and str(one[key]) == wanted:
                        return one
        raise Undecided(f"no earlier result has a record whose {key} is {wanted}")

    def _said_by(self, role: str) -> dict[int, str]:
        return {
            at: one.content
            for at, one in enumerate(self.events)
            if isinstance(one, Message) and one.role == role and one.content
        }


def _spelt_as(fact: Any, given: Mapping[str, Any]) -> Any:
    """Account 1001 is the user's own, be it a number or text in either place."""
    if isinstance(fact, Mapping):
        return {key: _spelt_as(one, given) for key, one in fact.items()}
    if isinstance(fact, list | tuple):
        return [_spelt_as(one, given) for one in fact]
    return given.get(str(fact), fact) if type(fact) in (str, int) else fact


def parts_of(data: Any) -> Iterator[Any]:
    """The outer ones first."""
    parts = [data]
    for part in parts:
        yield part
        parts += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()


def _leaves(data: Any) -> Iterator[str | int]:
    return (one for one in parts_of(data) if type(one) in (str, int))


def _objects(result: str) -> Iterator[dict[str, Any]]:
    try:
        yield from (one for one in parts_of(json.loads(result)) if isinstance(one, dict))
    except (ValueError, RecursionError):
        return
