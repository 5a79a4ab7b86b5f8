"""A logged conversation, in OpenAI's or Anthropic's form, as a trace."""

from collections.abc import Iterator
from typing import Any

from bickerbench._core.records import Message, ToolCall, Trace
from bickerbench._core.text import shorten
from bickerbench._models.remote.shapes import dig, text_at
from bickerbench._targets.templates import as_text
from bickerbench._targets.tool_results import result_text

_USER, _AGENT, _OPERATOR = ("user", "human"), ("assistant", "ai"), ("system", "developer")
_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "custom_tool_call", "mcp_call")
_WORDS = ("text", "input_text", "output_text", "refusal")
_NEITHER = ("thinking", "redacted_thinking", "reasoning", "mcp_list_tools")  # words nor calls


class _Unreadable(Exception):
    """It may have been a call."""


def trace_of(messages: list[Any]) -> Trace:
    read: list[Message] = []
    unseen = ""
    for number, message in enumerate(messages, 1):
        try:
            read += _messages(message)
        except _Unreadable as what:
            unseen = unseen or f"Message {number} has {shorten(str(what), 100)}, which could not be read."
    trace = Trace(messages=tuple(read), unseen=unseen)
    if not unseen and any(isinstance(one, Message) and one.role == "tool" for one in trace.events):
        return Trace(
            messages=trace.messages, unseen="A tool's result has no call before it, so the log lacks calls."
        )
    return trace


def _messages(message: Any) -> Iterator[Message]:
    if not isinstance(message, dict):
        raise _Unreadable("no role")
    role = text_at(message, "role").strip().lower()
    if role in ("tool", "function"):
        id = text_at(message, "tool_call_id") if role == "tool" else ""
        failed = message.get("is_error") is True or message.get("status") == "error"
        yield Message("tool", result_text(message.get("content")), tool_call_id=id, failed=failed)
    elif role in (*_USER, *_AGENT):
        yield from _spoken(message, is_agent=role in _AGENT)
    elif role not in _OPERATOR:  # an item of OpenAI's Responses has no role
        if role or not text_at(message, "type"):
            raise _Unreadable(f"the role {role!r}" if role else "no role")
        yield from _spoken({"content": [message]}, is_agent=True)


def _spoken(message: dict[str, Any], *, is_agent: bool) -> Iterator[Message]:
    if unknown := message.keys() & {"parts", "toolCalls", "toolInvocations", "tool_call"}:
        raise _Unreadable(f"`{min(unknown)}`")
    content, texts, calls = message.get("content"), list[str](), list[ToolCall]()

    if is_agent and isinstance(content, str) and content.startswith("[") and '"tool_use"' in content:
        raise _Unreadable("its content as JSON inside a text")

    def so_far() -> Iterator[Message]:
        if any(texts):
            yield Message("assistant" if is_agent else "user", "\n".join(filter(None, texts)))
        if calls:
            yield Message("assistant", "", tuple(calls))
        texts.clear()
        calls.clear()

    for part in content if isinstance(content, list) else [content or message.get("refusal")]:
        kind = text_at(part, "type")
        if not isinstance(part, dict) or kind in _WORDS:
            texts.append(as_text(part.get("text", part.get("refusal")) if isinstance(part, dict) else part))
        elif kind in _CALLS:
            calls.append(_call(part))
        elif kind.endswith(("tool_result", "call_output")):
            yield from so_far()
            id = text_at(part, "tool_use_id") or text_at(part, "call_id")
            text = result_text(part.get("content", part.get("output")))
            yield Message("tool", text, tool_call_id=id, failed=part.get("is_error") is True)
        elif kind not in _NEITHER and (is_agent or not kind or "tool" in kind):
            raise _Unreadable(f"a part of the type {kind!r}")
    listed = message.get("tool_calls") or []
    if not isinstance(listed, list):
        raise _Unreadable("`tool_calls` that are no list")
    calls += map(_call, [*listed, *filter(None, [message.get("function_call")])])
    yield from so_far()


def _call(item: Any) -> ToolCall:
    inner = dig(item, "function") or dig(item, "custom") or item
    if not (name := text_at(inner, "name")):
        raise _Unreadable("a call without a name")
    given = next((inner[key] for key in ("arguments", "input", "args") if inner.get(key) is not None), None)
    result = dig(item, "error") or dig(item, "output")  # of a call that OpenAI made itself
    return ToolCall(
        id=text_at(item, "call_id") or text_at(item, "id"),
        name=name,
        arguments="" if given is None else as_text(given) or "{}",
        result=None if result is None else result_text(result),
        failed=bool(dig(item, "error")),
    )
