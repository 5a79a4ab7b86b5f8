"""Parts of a request that several dialects write alike."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from bickerbench._core.records import Message, Request, Tool, ToolCall
from bickerbench._models.remote.shapes import dig, parse, text_at

BLANK = "(empty)"  # for a dialect that refuses a blank message or result


def parameters_of(tool: Tool) -> Mapping[str, Any]:
    return tool.parameters or {"type": "object", "properties": {}}


def arguments_of(call: ToolCall) -> dict[str, Any]:
    """For a dialect that takes an object, and so cannot be sent malformed ones."""
    arguments = parse(call.arguments)
    return arguments if isinstance(arguments, dict) else {}


def call_from(block: Any, id_name: str) -> ToolCall:
    """A call as such a dialect gives it."""
    arguments = json.dumps(dig(block, "input") or {}, ensure_ascii=False)
    return ToolCall(id=text_at(block, id_name), name=text_at(block, "name"), arguments=arguments)


def named_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    # Strict decoding takes only closed objects whose properties are all required.
    closed = schema.get("additionalProperties") is False
    strict = closed and set(schema.get("required", ())) == set(schema.get("properties", ()))
    return {"name": "reply", "schema": schema, "strict": strict}


def system_of(request: Request) -> str:
    return "\n\n".join(message.content for message in request.messages if message.role == "system").strip()


def alternating(request: Request) -> Iterator[tuple[str, list[Message]]]:
    """The user's turns and the assistant's. The results of several tools are one turn of the user's."""
    spoken = (
        one if one.content.strip() or one.tool_calls else replace(one, content=BLANK)
        for one in request.messages
        if one.role != "system"
    )
    for role, messages in groupby(spoken, lambda one: "assistant" if one.role == "assistant" else "user"):
        yield role, list(messages)
