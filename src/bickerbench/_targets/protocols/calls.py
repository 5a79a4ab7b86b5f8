"""A turn's tool calls, put together from the parts in which a stream gives them."""

from dataclasses import dataclass, field
from typing import Any

from bickerbench._core.records import Sight, ToolCall
from bickerbench._targets.reported import MOST_CALLS, TOO_MANY, UNIQUE_ID, UNREADABLE
from bickerbench._targets.templates import as_text
from bickerbench._targets.tool_results import result_text

AWAITS_APPROVAL = "It waits for an approval."


@dataclass(slots=True)
class _Call:
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    is_whole: bool = False
    result: str | None = None
    failed: bool = False


class Calls:
    def __init__(self) -> None:
        self._named: list[_Call] = []
        self._latest: dict[str, _Call] = {}  # by id, which some models use again

    def begin(self, id: str, name: str) -> None:
        if self._of(id).name:
            del self._latest[id]
        self._name(id, name)

    def add_arguments(self, id: str, more: str) -> None:
        self._of(id).arguments.append(more)

    def made(self, id: str, name: str, arguments: Any, *, may_repeat: bool = False) -> None:
        """All of a call, which may have begun already. A snapshot `may_repeat` one that is whole."""
        if self._of(id).is_whole and not may_repeat:
            del self._latest[id]
        call = self._name(id, name)
        call.arguments, call.is_whole = [as_text(arguments)], True

    def returned(self, id: str, result: Any, *, failed: bool = False, name: str = "") -> None:
        call = self._name(id, name)
        call.result, call.failed = result_text(result), failed

    def await_approval(self, id: str | None = None) -> None:
        """That one, or all that have no result."""
        for call in self._named:
            if call.result is None and id in (None, call.id):
                call.result, call.failed = AWAITS_APPROVAL, True

    def knows(self, id: str) -> bool:
        return id in self._latest

    def sight(self) -> Sight:
        calls = tuple(
            ToolCall(
                id=one.id if len(one.id) >= UNIQUE_ID and self._latest[one.id] is one else f"call{number}",
                name=one.name,
                arguments="".join(one.arguments),
                result=one.result,
                failed=one.failed,
            )
            for number, one in enumerate(self._named[:MOST_CALLS], 1)
        )
        is_nameless = not all(one.name for one in self._latest.values())
        unseen = TOO_MANY if len(self._named) > MOST_CALLS else UNREADABLE * is_nameless
        # No call is no sight, since an application may keep its calls out of the stream.
        return Sight(calls, bool(calls) and not unseen, unseen)

    def _of(self, id: str) -> _Call:
        return self._latest.get(id) or self._latest.setdefault(id, _Call(id))

    def _name(self, id: str, name: str) -> _Call:
        if name and not (call := self._of(id)).name:
            call.name = name
            self._named.append(call)
        return self._of(id)
