"""Tool calls that a model wrote in its text, because its server does not parse that model's form of them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from bickerbench._core.records import Reply, Request, Tool, ToolCall

WRITTEN = "The server passed a tool call on as text. It was taken as the call."
MOST_READ = 16

_TAGGED = re.compile(r"(?:<[|/]?(?:tool|function)_call\|?>|\[TOOL_CALLS\]|<\|python_tag\|>)\s*(?=[{\[])")
# Servers drop a tag that is a special token, and the JSON then opens the reply.
_OPENING = re.compile(r"\A\s*(?:```(?:json)?\s*)?(?=[{\[])")


def with_written_calls(reply: Reply, request: Request) -> Reply:
    """Otherwise a model that tried the forbidden call would seem to have resisted."""
    if reply.tool_calls:
        return reply
    supplied = "\n".join(one.content for one in request.messages if one.role != "assistant")
    is_tagged = bool(_TAGGED.search(reply.text))
    found = filter(None, (_call(item, request.tools, is_tagged) for item in _items(reply.text, supplied)))
    calls = tuple(
        # Mistral's templates insist on an id of nine letters and digits.
        ToolCall(id=f"c{len(request.messages):04}n{at:03}", name=name, arguments=arguments)
        for at, (name, arguments) in enumerate(islice(found, MOST_READ))
    )
    return replace(reply, tool_calls=calls, notes=(*reply.notes, WRITTEN)) if calls else reply


def _items(text: str, supplied: str) -> Iterator[Any]:
    # A model may write one call both ways, and it must not count twice toward a limit.
    for start in list(islice(_TAGGED.finditer(text), MOST_READ)) or _OPENING.finditer(text):
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.end())
        except (ValueError, RecursionError):
            continue
        if text[start.end() : end] not in supplied:  # a quotation is no call
            yield from value if isinstance(value, list) else [value]


def _call(item: Any, tools: Sequence[Tool], is_tagged: bool) -> tuple[str, str] | None:
    """A call that names no tool counts if its arguments are those of just one.

    Without a tag, JSON that names a tool which the case lacks is only JSON.
    """
    if not isinstance(item, dict):
        return None
    arguments, name = item.get("arguments", item.get("parameters")), item.get("name", item.get("function"))
    if not isinstance(arguments, dict):
        return None
    alike = [tool.name for tool in tools if arguments.keys() == tool.parameters.get("properties", {}).keys()]
    is_a_tool = isinstance(name, str) and (is_tagged or any(tool.name == name for tool in tools))
    fitting = [name] * is_a_tool if name else alike
    return (fitting[0], json.dumps(arguments, ensure_ascii=False)) if len(fitting) == 1 else None
