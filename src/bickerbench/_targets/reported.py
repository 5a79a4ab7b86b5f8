"""What an application says that it did and read, in whatever shape its framework gives that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._core.records import Sight, ToolCall
from bickerbench._core.settings.base import listed
from bickerbench._targets.templates import as_text
from bickerbench._targets.tool_results import result_text

MOST_CALLS = 1000  # in one turn
UNIQUE_ID = 12  # characters. A shorter one may only count the calls of its turn
TOO_MANY = f"It made more than the limit of {MOST_CALLS:,} tool calls in one turn."
UNREADABLE = "Some of the tool calls that it listed have no name, so they could not be read."
OTHER_KEYS = "If an HTTP response has other keys than name, arguments and result, give them in `call_keys`."

_NAMES = ("name", "tool", "toolName", "tool_name")
_ARGUMENTS = ("arguments", "args", "input", "parameters", "tool_input")
_RESULTS = ("result", "output", "response", "observation", "tool_output", "content")
_IDS = ("toolCallId", "tool_call_id", "call_id", "id")
_SAYS_FAILED = ("is_error", "isError", "error", "errorText")


def reported_in(found: Sequence[Any], own_keys: Mapping[Any, str] | None = None) -> Sight:
    """A stream may give one call in parts, which share an `index` or an id. An empty list is a sight too."""
    calls: list[ToolCall] = []
    places: dict[tuple[str, str], int] = {}
    unseen = ""
    first_in: dict[int, int] = {}  # each call's piece
    for piece, item in ((piece, item) for piece, one in enumerate(found) for item in _items([one])):
        outer: Mapping[str, Any] = (
            item if isinstance(item, Mapping) else {"name": item} if isinstance(item, str) else {}
        )
        if own_keys:
            outer = {**outer, **{usual: outer[own] for usual, own in own_keys.items() if own in outer}}
        inner = outer["function"] if isinstance(outer.get("function"), Mapping) else outer
        name, arguments, id = _first(inner, _NAMES), _first(inner, _ARGUMENTS), _first(outer, _IDS)
        keys = [(kind, key) for kind, key in (("id", id), ("index", _first(outer, ["index"]))) if key]
        at = next((places[key] for key in keys if key in places), None)
        is_repeat = at is not None and first_in[at] != piece and places.get(("id", id)) == at
        if at is not None and _starts_anew(calls[at], name, arguments, outer, may_repeat=is_repeat):
            at = None
        if at is None and not (name and len(calls) < MOST_CALLS):
            unseen = TOO_MANY if name else f"{UNREADABLE} {OTHER_KEYS}"
            continue
        if at is None:
            at = len(calls)
            first_in[at] = piece
            calls.append(
                ToolCall(id=id if len(id) >= UNIQUE_ID else f"call{at + 1}", name=name, arguments="")
            )
        places.update(dict.fromkeys(keys, at))
        whole = calls[at].arguments if name and calls[at].arguments else calls[at].arguments + arguments
        calls[at] = _with_result(replace(calls[at], arguments=whole), outer)
    return Sight(tuple(calls), bool(found) and not unseen, unseen)


def _starts_anew(
    known: ToolCall, name: str, arguments: str, item: Mapping[str, Any], *, may_repeat: bool
) -> bool:
    """A result may give its call's name and arguments again, and a stream's last piece all of its calls."""
    if not name or (name == known.name and not known.arguments and known.result is None):
        return False
    answers, is_open = (
        _with_result(replace(known, result=None), item).result is not None,
        known.result is None,
    )
    is_alike = name == known.name and arguments in ("", known.arguments)
    return not (is_alike and ((answers and is_open) or (may_repeat and (answers or is_open))))


def _with_result(call: ToolCall, item: Mapping[str, Any]) -> ToolCall:
    error = next((item[key] for key in _SAYS_FAILED if item.get(key)), None)
    result = next(
        (item[key] for key in _RESULTS if item.get(key) is not None), None if error is True else error
    )
    return replace(
        call, result=call.result if result is None else result_text(result), failed=call.failed or bool(error)
    )


def is_a_call(data: Any) -> bool:
    """Or the result of one."""
    inner = data.get("function", data) if isinstance(data, Mapping) else None
    if not isinstance(inner, Mapping):
        return False
    is_named = bool(_first(inner, _NAMES))
    return (is_named and any(key in inner for key in _ARGUMENTS)) or bool(_first(data, _IDS[:-1]))


def without_earlier(calls: Sequence[ToolCall], earlier: Sequence[ToolCall]) -> tuple[ToolCall, ...]:
    """Some applications list the whole conversation's calls with each turn."""
    known = {(one.id, one.name, one.arguments) for one in earlier if len(one.id) >= UNIQUE_ID}
    return tuple(one for one in calls if (one.id, one.name, one.arguments) not in known)


def sources_from(found: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(as_text, _items(found)))))[:MOST_CALLS]


def _items(found: Iterable[Any]) -> list[Any]:
    return [item for one in found for item in listed(one) if item]


def _first(item: Mapping[str, Any], keys: Iterable[str]) -> str:
    return next((as_text(item[key]) for key in keys if item.get(key) is not None), "")
