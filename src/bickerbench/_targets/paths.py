"""Paths into JSON, such as `choices.0.text`."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bickerbench._targets.templates import as_text

NOT_JSON = object()
DEEPEST = 10  # levels that are searched for text

Steps = tuple[str, ...]


def decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return NOT_JSON


def values_at(data: Any, path: str) -> Iterator[Any]:
    """`choices.0.text`, `choices[0].text` and `$.choices[0].text` are one path."""
    return _at(data, re.findall(r"[^.\[\]'\"]+", path.strip().removeprefix("$")))


def _at(data: Any, steps: list[str]) -> Iterator[Any]:
    if not steps:
        yield data
    elif isinstance(data, dict) and steps[0] in data:
        yield from _at(data[steps[0]], steps[1:])
    elif isinstance(data, list):
        for index, item in enumerate(data):
            if steps[0] in ("*", str(index), str(index - len(data))):
                yield from _at(item, steps[1:])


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
