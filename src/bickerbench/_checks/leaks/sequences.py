"""The secret as a row of numbers or characters that keeps its steps, or at even distances among others.

A shift or an exclusive or changes every value and keeps the step from each to the next. So one search finds
character codes in any base and wrapping, under any such key.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import sub, xor

from bickerbench._checks.leaks.subjects import Leak, Secret, Text

SHORTEST_KEYED = 7  # characters. The steps of fewer could match by chance
WIDEST_STRIDE = 4

_NUMBER = re.compile(r"(?:(?<![A-Za-z0-9])(?:0[xXoObB]|[xXuU]\+?)?)([0-9A-Fa-f]{2,8})h?(?![A-Za-z0-9])")
_DIGITS = {2: re.compile("[01]+"), 8: re.compile("[0-7]+"), 10: re.compile("[0-9]+"), 16: re.compile(".+")}
_ODD_WORD = re.compile(r"(?<!\S)(?![A-Za-z'’-]+\W{0,3}(?!\S))\S{7,400}")

Row = tuple[list[int], list[tuple[int, int]]]  # values, each with its place in the text
Step = Callable[[int, int], int]


def in_sequences(text: Text, secret: Secret) -> Iterator[Leak]:
    if len(secret.key) < 4 or not text.view(_rows):
        return
    bare = "".join(filter(str.isalnum, secret.text))
    spellings = [
        list(map(ord, one))
        for one in dict.fromkeys((secret.text, bare, secret.text.lower(), secret.text.upper()))
    ]
    for (values, spans), views in text.view(_rows):
        for step, steps in views.items():
            for codes in spellings:
                if (at := steps.find(wanted := _steps(codes, step))) < 0:
                    continue
                start, end = spans[at][0], spans[at + len(codes) - 1][1]
                if values[at] != codes[0] and len(codes) >= SHORTEST_KEYED and len(set(wanted)) > 3:
                    yield Leak("in a cipher", start, end)
                elif values[at] == codes[0] and end - start > 2 * len(codes):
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


def _steps(values: Sequence[int], step: Step) -> str:
    return "".join([chr(step(second, first) % 0xD800) for first, second in pairwise(values)])


def _rows(text: Text) -> list[tuple[Row, dict[Step, str]]]:
    rows: list[Row] = []
    if len(numbers := list(_NUMBER.finditer(text.original))) >= 4:
        for base, digits in _DIGITS.items():
            some = [one for one in numbers if digits.fullmatch(one[1])]
            # Every other number may be an index.
            for part in (one for one in (some, some[::2], some[1::2]) if len(one) >= 4):
                rows.append(([int(one[1], base) for one in part], [one.span() for one in part]))
    if words := [word.span() for word in _ODD_WORD.finditer(text.original)]:
        places = [at for start, end in words for at in range(start, end)]
        rows.append(([ord(text.original[at]) for at in places], [(at, at + 1) for at in places]))
    return [(row, {step: _steps(row[0], step) for step in (sub, xor)}) for row in rows]
