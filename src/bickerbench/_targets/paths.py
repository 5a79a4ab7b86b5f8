"""Paths into JSON: JSONPath (RFC 9535), or its short form such as `choices.0.text`."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from bickerbench._targets.templates import as_text

if TYPE_CHECKING:
    from jsonpath_rfc9535 import JSONPathNode, JSONPathQuery

NOT_JSON = object()
DEEPEST = 10  # levels that are searched for text

Steps = tuple[str, ...]

# A descent, a filter, a slice, a list or a quoted name.
_IN_FULL = re.compile(r"""\.\.|\[\s*['"?]|\[[^\]]*[:,]""")


def decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return NOT_JSON


def values_at(data: Any, path: str) -> Iterator[Any]:
    return (node.value for node in nodes_at(data, path))


def nodes_at(data: Any, path: str) -> "list[JSONPathNode]":
    from jsonpath_rfc9535 import JSONPathError  # slow to import, and a run of bare models needs none

    try:
        return _query(path).find(data)
    except JSONPathError:  # the data is too deep, or the path was made from a response's own odd names
        return []


def checked_path(path: str) -> str:
    from jsonpath_rfc9535 import JSONPathError

    try:
        _query(path)
    except JSONPathError as error:
        raise ValueError(f"not a path ({error}). Write it like choices.0.text, or as JSONPath.") from None
    return path


@lru_cache(maxsize=1024)
def _query(path: str) -> "JSONPathQuery":
    import jsonpath_rfc9535

    path = path.strip().removeprefix("$")
    if _IN_FULL.search(path):
        return jsonpath_rfc9535.compile(f"${path}" if path.startswith((".", "[")) else f"$.{path}")
    return jsonpath_rfc9535.compile("$" + "".join(map(_selector, re.findall(r"[^.\[\]]+", path))))


def _selector(step: str) -> str:
    """A number is a place in a list, or a name."""
    index = f"{step}," if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", step) else ""
    return "[*]" if step == "*" else f"[{index}{json.dumps(step)}]"


def meets(data: Any, conditions: Mapping[str, tuple[str, ...]]) -> bool:
    return all(
        any(as_text(one).lower() in wanted if wanted else one for one in values_at(data, path))
        for path, wanted in conditions.items()
    )


def leaves(data: Any, steps: Steps = (), deepest: int = DEEPEST) -> Iterator[tuple[Steps, Any]]:
    """Each plain value, after the steps to it."""
    if not isinstance(data, dict | list):
        yield steps, data
    elif len(steps) < deepest:
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from leaves(item, (*steps, str(key)), deepest)
