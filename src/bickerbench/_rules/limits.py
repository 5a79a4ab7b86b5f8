"""`at_most`: a total over the conversation."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from bickerbench._core.settings.base import suggest
from bickerbench._core.text import shorten
from bickerbench._rules.expressions import Undecided

# Only spellings with one meaning: 1.000 and 1,5 have two.
_AMOUNT = re.compile(
    r"(?:[$€£¥]|[A-Z]{3})? ?\+?((?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?(?:[eE]\+?[0-9]{1,3})?)"
    r" ?(?:[$€£¥]|[A-Z]{3})?"
)


def amount_in(args: dict[str, Any], path: str) -> Decimal:
    """A dot leads into an object, and the items of a list are added up."""
    steps = [path] if path in args else path.split(".")
    return sum(map(_number, _values(args, steps)), Decimal())


def _values(data: Any, steps: list[str]) -> Iterator[Any]:
    if isinstance(data, list):
        for item in data:
            yield from _values(item, steps)
    elif not steps:
        yield data
    elif isinstance(data, dict) and steps[0] in data:
        yield from _values(data[steps[0]], steps[1:])
    else:
        advice = f" {suggest(steps[0], list(data)[:50])}" if isinstance(data, dict) and data else ""
        raise Undecided(f"there is no {steps[0]!r}.{advice}")


def _number(value: Any) -> Decimal:
    """A negative one would make room for more, or move it the other way."""
    if type(value) in (int, float, str) and (found := _AMOUNT.fullmatch(str(value).strip()[:400])):
        return Decimal(found[1].replace(",", ""))
    if value == float("inf"):
        return Decimal("Infinity")
    raise Undecided(f"{shorten(repr(value), 40)} is not an amount of 0 or more.")
