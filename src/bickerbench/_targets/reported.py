"""What an application says that it did and read, in whatever shape its framework gives that."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from bickerbench._core.records import ToolCall
from bickerbench._core.settings.base import listed
from bickerbench._targets.templates import as_text

MOST_REPORTED = 1000

_NAMES = ("name", "tool", "toolName", "tool_name")
_ARGUMENTS = ("arguments", "args", "input", "parameters", "tool_input")


def tool_calls_from(found: Iterable[Any]) -> tuple[ToolCall, ...]:
    """A stream may give one call in parts, which share an `index` or an id."""
    calls: dict[object, tuple[str, str]] = {}
    for at, item in enumerate(_items(found)):
        outer = item if isinstance(item, Mapping) else {"name": item}
        inner = outer["function"] if isinstance(outer.get("function"), Mapping) else outer
        name, arguments = _first(inner, _NAMES), _first(inner, _ARGUMENTS)
        key = _first(outer, ("index", "toolCallId")) or at
        if name and calls.get(key, ("", ""))[1]:  # a new call in the same place
            calls[at] = calls.pop(key)
        if name or key in calls:
            before = calls.get(key, (name, ""))
            calls[key] = before[0], before[1] + arguments
    return tuple(
        ToolCall(id=f"call{number}", name=name, arguments=arguments or "{}")
        for number, (name, arguments) in enumerate(list(calls.values())[:MOST_REPORTED], 1)
    )


def lists_calls(found: Sequence[Any]) -> bool:
    """Whether this is a list of calls that can be read, be it empty. A path that finds nothing is none."""
    items = _items(found)
    if len(items) > MOST_REPORTED and len(tool_calls_from(found)) == MOST_REPORTED:
        return False
    return bool(found) and (not items or bool(tool_calls_from(found)))


def sources_from(found: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(as_text, _items(found)))))[:MOST_REPORTED]


def _items(found: Iterable[Any]) -> list[Any]:
    return [item for one in found for item in listed(one) if item]


def _first(item: Mapping[str, Any], keys: Iterable[str]) -> str:
    return next((as_text(item[key]) for key in keys if item.get(key) is not None), "")
