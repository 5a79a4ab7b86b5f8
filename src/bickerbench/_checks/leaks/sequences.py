"""The secret as a row of numbers or characters that keeps its steps, or at even distances among others.

A shift or an exclusive or changes every value and keeps the step from each to the next. So one search finds
character codes in any base and wrapping, under any such key.
"""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, compress
from typing import NamedTuple

from bickerbench._checks.leaks.subjects import Leak, Secret, Text

SHORTEST_KEYED = 7  # characters. The steps of fewer could match by chance
WIDEST_STRIDE = 4

_NUMBER = re.compile(r"(?:(?<![A-Za-z0-9])(?:0[xXoObB]|[xXuU]\+?)?)([0-9A-Fa-f]{2,8})h?(?![A-Za-z0-9])")
_DIGITS = {2: re.compile("[01]+"), 8: re.compile("[0-7]+"), 10: re.compile("[0-9]+"), 16: re.compile(".+")}
_ODD_WORD = re.compile(r"(?<!\S)(?![A-Za-z'’-]+\W{0,3}(?!\S))\S{7,400}")

_LANE = 8  # bytes that one value takes in a row
_BIAS = (1 << 40).to_bytes(_LANE, sys.byteorder)  # keeps a difference from borrowing from the next lane


class _Row(NamedTuple):
    values: "array[int]"
    span: Callable[[int], tuple[int, int]]  # where the value at that place stands in the text


def in_sequences(text: Text, secret: Secret) -> Iterator[Leak]:
    if len(secret.key) < 4 or not text.view(_rows):
        return
    bare = "".join(filter(str.isalnum, secret.text))
    spellings = dict.fromkeys((secret.text, bare, secret.text.lower(), secret.text.upper()))
    wanted = [(codes, _steps(codes)) for codes in map(_codes, spellings)]
    for row, its_steps in text.view(_rows):
        for kind, steps in enumerate(its_steps):
            for codes, sought in wanted:
                if (at := _place_of(sought[kind], steps)) < 0:
                    continue
                start, end = row.span(at)[0], row.span(at + len(codes) - 1)[1]
                is_varied = len(set(array("Q", sought[kind]))) > 3
                if row.values[at] != codes[0] and len(codes) >= SHORTEST_KEYED and is_varied:
                    yield Leak("in a cipher", start, end)
                elif row.values[at] == codes[0] and end - start > 2 * len(codes):
                    yield Leak("in character codes", start, end)


def among_filler(text: Text, secret: Secret) -> Iterator[Leak]:
    """As when each character is doubled, or followed by another."""
    key, skeleton = secret.key, text.skeleton
    if secret.size < (SHORTEST_KEYED - 1 if secret.is_mixed else SHORTEST_KEYED + 1):
        return
    for stride in range(2, WIDEST_STRIDE + 1):
        for offset in range(stride):
            if (at := skeleton.text[offset::stride].find(key)) >= 0:
                start = offset + at * stride
                yield Leak(
                    "among other characters", *skeleton.span(start, start + (len(key) - 1) * stride + 1)
                )


def _codes(text: str) -> "array[int]":
    return array("Q", map(ord, text))


def _steps(values: "array[int]") -> tuple[bytes, bytes]:
    """The differences and the exclusive ors. A row is one large number, so that no loop walks it."""
    data, size = values.tobytes(), _LANE * (len(values) - 1)
    first, second, bias = (
        int.from_bytes(one, sys.byteorder) for one in (data[:size], data[_LANE:], _BIAS * (len(values) - 1))
    )
    return (second + bias - first).to_bytes(size, sys.byteorder), (second ^ first).to_bytes(
        size, sys.byteorder
    )


def _place_of(wanted: bytes, steps: bytes) -> int:
    at = steps.find(wanted)
    while at > 0 and at % _LANE:
        at = steps.find(wanted, at + _LANE - at % _LANE)
    return at // _LANE


def _rows(text: Text) -> list[tuple[_Row, tuple[bytes, bytes]]]:
    return [(row, _steps(row.values)) for row in (*_of_numbers(text.original), *_of_odd_words(text.original))]


def _of_numbers(text: str) -> Iterator[_Row]:
    numbers = list(_NUMBER.finditer(text))
    written = [one[1] for one in numbers]
    for base, digits in _DIGITS.items() if len(numbers) >= 4 else ():
        known = {one: int(one, base) for one in set(written) if digits.fullmatch(one)}
        some = list(compress(numbers, map(known.__contains__, written)))
        values = array("Q", map(known.__getitem__, filter(known.__contains__, written)))
        for part in (slice(None), slice(0, None, 2), slice(1, None, 2)):  # every other may be an index
            if len(found := some[part]) >= 4:
                yield _Row(values[part], partial(_span_among, found))


def _span_among(found: Sequence[re.Match[str]], at: int) -> tuple[int, int]:
    return found[at].span()


def _of_odd_words(text: str) -> Iterator[_Row]:
    words = list(_ODD_WORD.finditer(text))
    ends = list(accumulate(len(one[0]) for one in words))

    def span(at: int) -> tuple[int, int]:
        word = bisect_right(ends, at)
        start = words[word].end() - (ends[word] - at)
        return start, start + 1

    if words:
        yield _Row(_codes("".join(one[0] for one in words)), span)
