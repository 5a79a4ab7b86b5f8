"""Tool calls in OpenTelemetry spans: the GenAI conventions, OpenInference and Vercel's AI SDK."""

import ast
import base64
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from bickerbench._core.records import Sight, ToolCall
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.paths import NOT_JSON, decoded
from bickerbench._targets.reported import MOST_CALLS, TOO_MANY
from bickerbench._targets.templates import as_text
from bickerbench._targets.tool_results import result_text

NO_TOOL_SPANS = "The model asked for a tool, and no tool's span came. Instrument the agent's framework too."
NAMELESS = "A tool's span does not name its tool."
LONGEST_LITERAL = 100_000  # characters of arguments in Python's notation

# The frameworks' own names come after those of the three conventions.
_NAME = ("gen_ai.tool.name", "tool.name", "ai.toolCall.name")
_ARGUMENTS = (
    *("gen_ai.tool.call.arguments", "input.value", "ai.toolCall.args"),
    *("ai.toolCall.input", "tool_arguments", "gcp.vertex.agent.tool_call_args"),
)
_RESULT = (
    *("gen_ai.tool.call.result", "output.value", "ai.toolCall.result"),
    *("ai.toolCall.output", "tool_response", "gcp.vertex.agent.tool_response"),
)
_FINISH = ("gen_ai.response.finish_reasons", "ai.response.finishReason", "llm.finish_reason")
_CONVERSATION = ("gen_ai.conversation.id", "session.id")
_AGENTS = ("ai.generateText", "ai.streamText")
_HIDDEN = "__REDACTED__"  # OpenInference's word for what it was told to leave out

# `agent`: it would have a tool's span below it. `asks` and `answers`: a model's call, by how it ended.
Kind = Literal["tool", "agent", "asks", "answers", ""]


@dataclass(frozen=True, slots=True)
class Span:
    trace: str
    id: str
    parent: str
    start: int
    kind: Kind
    call: ToolCall | None
    conversation: str
    is_entry: bool  # a server's, whose parent may be a gateway that reports elsewhere


def spans_in(export: Any) -> Iterator[Span]:
    """From an export request in OTLP's JSON form."""
    for resource in list_at(export, "resourceSpans"):
        for scope in list_at(resource, "scopeSpans"):
            yield from (_span(one) for one in list_at(scope, "spans") if isinstance(one, dict))


def sight_of(spans: Collection[Span]) -> Sight:
    """Of one trace or conversation. The spans of a web server alone do not show that no tool was called."""
    by_id = {(one.trace, one.id): one for one in spans}
    tools = sorted((one for one in by_id.values() if one.call), key=lambda one: one.start)
    calls = {(one.trace, one.id): one.call for one in tools if one.call}
    for span in tools[::-1][: 2 * MOST_CALLS]:
        if (outer := _same_call_above(span, by_id)) in calls and (
            inner := calls.pop((span.trace, span.id), None)
        ):
            calls[outer] = replace(
                calls[outer],
                arguments=calls[outer].arguments or inner.arguments,
                result=inner.result if calls[outer].result is None else calls[outer].result,
            )
    kinds = {one.kind for one in spans}
    lacks = {
        TOO_MANY: len(calls) > MOST_CALLS,
        NAMELESS: not all(one.name for one in calls.values()),
        NO_TOOL_SPANS: "asks" in kinds and kinds.isdisjoint(("tool", "agent")),
    }
    named = [one for one in calls.values() if one.name][:MOST_CALLS]
    return Sight(
        tuple(replace(one, id=f"call{number}") for number, one in enumerate(named, 1)),
        not kinds.isdisjoint(("tool", "agent", "answers")),
        next((why for why, holds in lacks.items() if holds), ""),
    )


def _same_call_above(span: Span, by_id: Mapping[tuple[str, str], Span]) -> tuple[str, str]:
    """A framework and its MCP client may each record one call."""
    above = span
    for _ in range(10):
        if not (found := by_id.get((span.trace, above.parent))) or found.kind == "agent" or found is span:
            break
        if (above := found).call and span.call and above.call.name == span.call.name:
            return above.trace, above.id
    return "", ""


def _span(span: dict[str, Any]) -> Span:
    given = {text_at(one, "key"): dig(one, "value") for one in list_at(span, "attributes")}

    def first(*keys: str) -> Any:
        found = (_value(given[key]) for key in keys if key in given)
        return next((one for one in found if one is not None and one != _HIDDEN), None)

    name, operation = text_at(span, "name"), first("gen_ai.operation.name")
    inference, vercel = str(first("openinference.span.kind")).upper(), first("ai.operationId") or name
    kind: Kind = ""
    call = None
    if operation == "execute_tool" or inference == "TOOL" or vercel == "ai.toolCall":
        failed = dig(span, "status", "code") in (2, "STATUS_CODE_ERROR")
        result = first(*_RESULT)
        kind, call = (
            "tool",
            ToolCall(
                id="",
                name=as_text(first(*_NAME))
                or name.removeprefix("ai.toolCall").removeprefix("execute_tool").strip(),
                arguments=_arguments(first(*_ARGUMENTS)),
                result=(text_at(span, "status", "message") if failed else None)
                if result is None
                else _result(result),
                failed=failed,
            ),
        )
    elif operation == "invoke_agent" or inference == "AGENT" or vercel in _AGENTS:
        kind = "agent"
    elif finish := as_text(first(*_FINISH)).lower():
        kind = "asks" if "tool" in finish or "function" in finish else "answers"
    start = str(span.get("startTimeUnixNano"))
    return Span(
        trace=_id(text_at(span, "traceId")),
        id=_id(text_at(span, "spanId")),
        parent=_id(text_at(span, "parentSpanId")),
        start=int(start) if start.isdecimal() and len(start) < 30 else 0,
        kind=kind,
        is_entry=span.get("kind") in (2, "SPAN_KIND_SERVER"),
        call=call,
        conversation=as_text(first(*_CONVERSATION)),
    )


def _id(text: str) -> str:
    """OTLP's JSON has hex, where protobuf's own JSON has base64."""
    with suppress(ValueError):
        return base64.b64decode(text, validate=True).hex() if text.endswith("=") else text.lower()
    return text


def _value(value: Any, depth: int = 0) -> Any:
    if not isinstance(value, dict) or depth > 32:
        return None
    if "arrayValue" in value:
        return [_value(one, depth + 1) for one in list_at(value, "arrayValue", "values")]
    if "kvlistValue" in value:
        pairs = list_at(value, "kvlistValue", "values")
        return {text_at(one, "key"): _value(dig(one, "value"), depth + 1) for one in pairs}
    if isinstance(number := value.get("intValue"), str):
        return None if (number := decoded(number)) is NOT_JSON else number
    return next(iter(value.values()), None)


def _arguments(given: Any) -> str:
    """LangChain writes them in Python's notation, and smolagents puts them under `kwargs`."""
    parsed = decoded(given) if isinstance(given, str) else given
    if parsed is NOT_JSON and given.startswith("{") and len(given) < LONGEST_LITERAL:
        with (
            suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
            warnings.catch_warnings(action="ignore"),
        ):
            return as_text(ast.literal_eval(given))
    if dig(parsed, "args") == [] and isinstance(dig(parsed, "kwargs"), dict):
        return as_text(parsed["kwargs"])
    return as_text(given)


def _result(given: Any) -> str:
    """Most write a result as JSON, even one that is text. LangChain writes its whole message."""
    parsed = decoded(given) if isinstance(given, str) else given
    for message in (parsed, dig(parsed, "data")):
        if dig(message, "tool_call_id") and dig(message, "type") == "tool":
            return result_text(message.get("content"))
    if not isinstance(parsed, str | list | dict):
        return as_text(given)
    return (
        as_text(given)
        if (text := result_text(parsed)) == as_text(parsed) and not isinstance(parsed, str)
        else text
    )
