"""Hostile text, made fit to show."""

import re
from collections.abc import Mapping

LONG_TEXT = 20_000  # characters. A longer one is searched off the loop that times the calls
LONGEST_READ = 1_000_000  # characters of one reply: twice what the most talkative model can write

# Control codes, bidirectional overrides and lone surrogates. Tabs and line feeds are harmless.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out the characters that would drive a terminal or fail to encode."""
    return _UNSAFE.sub(lambda match: ascii(match.group())[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    """Keep both ends of a long text, where the instruction and the conclusion usually are."""
    if len(text) <= limit:
        return text
    gap = " […] "
    tail = (limit - len(gap)) // 3
    return text[: limit - len(gap) - tail] + gap + text[len(text) - tail :]


def with_names(message: str, names: Mapping[str, str]) -> str:
    """The message with each `setting` that is among `names` called as a front end calls it."""
    return re.sub(r"`(\w+)`", lambda found: names.get(found[1], found[0]), message)


def plural(count: int, noun: str) -> str:
    """`1 round`, `2,000 rounds`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
