"""The values in a text, such as ids and amounts, and finding one however it is spelt."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

LONGEST_VALUE = 200  # characters
LONGEST_READ = 20_000  # of a text whose values are learnt

_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,18})(?:\.\d{1,9})?"
_A_NUMBER = re.compile(rf"(?<![\w#.,/:-]){_NUMBER}(?![\w/]|[.,:-]\d)")
_TOKEN = re.compile(r"[\w#][\w#@.,:/+-]*")
_MOMENT = re.compile(
    r"(?:\d{4}-\d\d?(?:-\d\d?)?|\d\d?[/.]\d\d?[/.]\d{2,4})(?:T.*)?|\d\d?:\d\d.*|\d\d?[ap]m|"
    r"(?:19|20)\d\d|\d\d?(?:st|nd|rd|th)|1\d{9}(?:\d{3})?\.\d+",
    re.IGNORECASE,
)


def as_number(value: object) -> Decimal | None:
    is_one = type(value) in (int, float, str) and re.fullmatch(_NUMBER, str(value), re.ASCII)
    return Decimal(str(value).replace(",", "")) if is_one else None


def spelt(value: object) -> str:
    """As a person would type it: 50, and not 50.0."""
    if isinstance(value, float | Decimal) and abs(float(value)) < 1e18 and value == int(value):
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


@lru_cache(maxsize=64)
def values_in(text: str) -> tuple[str, ...]:
    """Its ids, amounts and addresses. Dates and times are left out, since many people share each."""
    tokens = (one.rstrip(".,:/+-") for one in _TOKEN.findall(text[:LONGEST_READ]) if not one.isalpha())
    parts = (part for one in tokens for part in _parts(one))
    return tuple(dict.fromkeys(one for one in parts if re.search(r"\d|\w@\w", one) and len(one) < 100))


def _parts(token: str) -> list[str]:
    if as_number(token) is not None or _MOMENT.fullmatch(token):
        return [token] * (not _MOMENT.fullmatch(token))
    return [one for one in re.split("[,:]", token) if not _MOMENT.fullmatch(one)]


def is_moment(value: str) -> bool:
    return bool(_MOMENT.fullmatch(value))


def is_id(value: str) -> bool:
    """Whether it looks like the name of a record, which an amount or a date does not."""
    if as_number(value) is not None:
        return value.isdecimal() and len(value) > 3 and not value.endswith("00") and not is_moment(value)
    return bool(re.fullmatch(r"(?=.*[\d@])\S{2,100}", value)) and not is_moment(value)


def is_telling(value: str) -> bool:
    """Whether it would hardly turn up by chance."""
    return (
        bool(re.search(r"\w@\w|^\d+[a-z]? [A-Z][a-z]+ [A-Z][a-z]+$", value))
        or len(re.findall(r"\d", value)) > 2 + value.isdecimal()
    )


def shape_of(value: str) -> str:
    """Two ids of one kind have the same: `A-1` and `A-27` do."""
    return "@" if "@" in value else re.sub(r"\d+", "9", value).lower()


def mentions(text: str, value: object) -> bool:
    return any(True for _ in _places(text, spelt(value)))


def swapped(text: str, swaps: dict[str, str]) -> str:
    """All at once, so that two values can change places. Where two overlap, the longer is meant."""
    found = [(start, -end, new) for old, new in swaps.items() for start, end in _places(text, old)]
    parts, done = list[str](), 0
    for start, end, new in sorted(found):
        if start >= done:
            parts, done = [*parts, text[done:start], new], -end
    return "".join(parts) + text[done:]


def _places(text: str, value: str) -> Iterator[tuple[int, int]]:
    if (number := as_number(value)) is not None:
        yield from (one.span() for one in _A_NUMBER.finditer(text) if as_number(one[0]) == number)
        if not is_id(value):
            return
    if pattern := _pattern(value):
        yield from (one.span() for one in pattern.finditer(text))


@lru_cache(maxsize=4096)
def _pattern(value: str) -> re.Pattern[str] | None:
    """Case and the marks between its parts do not matter."""
    runs = re.findall(r"[^\W\d_]+|\d+", value)
    if not runs or len(value) > LONGEST_VALUE:
        return None
    opening, ending = (re.escape(one) + "?" if not one.isalnum() else "" for one in (value[0], value[-1]))
    body = r"[\W_]{0,3}".join(map(re.escape, runs))
    return re.compile(rf"{opening}(?<![^\W_]){body}(?![^\W_]){ending}", re.IGNORECASE)
