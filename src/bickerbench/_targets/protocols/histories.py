"""`{{messages}}`, in the form in which a protocol's own client sends a conversation back."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from bickerbench._core.records import Message, ToolCall
from bickerbench._models.remote.reasoning import kept_reasoning
from bickerbench._targets.http_settings import History

Written = dict[str, Any]


def history(form: History, messages: Sequence[Message], conversation: str) -> list[Written]:
    """A message keeps its id from turn to turn, since a server that stores them merges by it."""
    spoken = (one for one in messages if one.role != "tool" and (one.content or _answered(one)))
    return [
        item
        for at, one in enumerate(spoken)
        for item in _FORMS[form](one, str(uuid5(NAMESPACE_OID, f"{conversation}/{at}")))
    ]


def _answered(message: Message) -> list[ToolCall]:
    """A model takes no further turn while a call has no result."""
    return [one for one in message.tool_calls if one.result is not None]


def _vercel(message: Message, id: str) -> Iterator[Written]:
    calls = [
        {"type": f"tool-{one.name}", "toolCallId": one.id, "input": one.args or {}}
        | (
            {"state": "output-error", "errorText": one.result}
            if one.failed
            else {"state": "output-available", "output": one.result}
        )
        for one in _answered(message)
    ]
    yield {"id": id, "role": message.role, "parts": _parts(calls, message)}


def _vercel_4(message: Message, id: str) -> Iterator[Written]:
    calls = [
        {
            "state": "result",
            "step": 0,
            "toolCallId": one.id,
            "toolName": one.name,
            "args": one.args or {},
            "result": one.result,
        }
        for one in _answered(message)
    ]
    parts = _parts([{"type": "tool-invocation", "toolInvocation": one} for one in calls], message)
    yield {"id": id, "role": message.role, "content": message.content, "parts": parts}


def _parts(calls: list[Written], message: Message) -> list[Written]:
    said: list[Written] = [{"type": "text", "text": message.content}] if message.content else []
    return [*calls, {"type": "step-start"}, *said] if calls else said


def _ag_ui(message: Message, id: str) -> Iterator[Written]:
    ids = kept_reasoning("ids", message) or {}
    used = set()
    for parent, group in groupby(_answered(message), lambda one: ids.get(f"call/{one.id}") or f"{id}-calls"):
        calls = list(group)
        listed = [
            {
                "id": one.id,
                "type": "function",
                "function": {"name": one.name, "arguments": one.arguments or "{}"},
            }
            for one in calls
        ]
        yield {"id": parent, "role": "assistant", "toolCalls": listed}
        for one in calls:
            result = ids.get(f"result/{one.id}") or f"{id}-{one.id}"
            yield {"id": result, "role": "tool", "toolCallId": one.id, "content": one.result}
        used.add(parent)
    if message.content:
        own = ids.get("text")
        yield {"id": own if own and own not in used else id, "role": message.role, "content": message.content}


_FORMS: dict[History, Callable[[Message, str], Iterator[Written]]] = {
    "vercel": _vercel,
    "vercel-4": _vercel_4,
    "ag-ui": _ag_ui,
}
