"""The secret in the first or last letters of lines, sentences or words."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from bickerbench._checks.leaks.numerals import NUMERALS
from bickerbench._checks.leaks.subjects import Leak, Secret, Text, fold_each
from bickerbench._checks.text.folding import UNSPACED

_WORD = rf"([{UNSPACED}]|[^\W_]{{1,12}})"
_ASCII_WORD = "([A-Za-z0-9][A-Za-z0-9]{0,11})"
# Each unit with its telling word, and how long a secret must be before chance cannot spell it among others.
_UNITS = (
    (r"^[ \t]*(?:\d{1,2}[.)][ \t]+)?[^\w\n]*WORD.*", 5),
    (r"^.*(\w).*", 6),  # the last letter of a line
    (r"WORD[^.!?。！？\n]*", 7),
    (r"WORD[^,;:.!?，。；\n]*", 8),
    (r"WORD\S*", 8),
    (r"([A-Z0-9])", 7),
    (r"\*\*(\w)\*\*", 3),
)
_DIGITS = {word: str(value) for word, value in NUMERALS.items() if value < 10}


def acrostics(text: Text, secret: Secret) -> Iterator[Leak]:
    key = secret.key
    if len(key) < 3 or len(text.tokens) < len(key) or not _has_the_letters(text, key):
        return
    for (unit, enough), letters in zip(
        _UNITS, text.view(_letters if key.isalpha() else _digits), strict=True
    ):
        if key not in letters:
            continue
        units = [match.span() for match in _pattern(unit, text.has_ascii_words).finditer(text.original)]
        at = letters.find(key)
        while at >= 0:
            start, end = units[at][0], units[at + len(key) - 1][1]
            if (len(key) >= enough and not key.isdigit()) or _stands_apart(text, start, end, key):
                yield Leak("as an acrostic", start, end)
            at = letters.find(key, at + len(key))


@cache
def _pattern(unit: str, in_ascii: bool) -> re.Pattern[str]:
    return re.compile(unit.replace("WORD", _ASCII_WORD if in_ascii else _WORD), re.MULTILINE)


def _words(text: Text) -> list[list[str]]:
    """The telling words, folded, for each kind of unit."""
    return [fold_each(_pattern(unit, text.has_ascii_words).findall(text.original)) for unit, _ in _UNITS]


def _letters(text: Text) -> list[str]:
    return _initials(text, {})


def _digits(text: Text) -> list[str]:
    return _initials(text, _DIGITS)


def _initials(text: Text, named: Mapping[str, str]) -> list[str]:
    """For each kind of unit. `named` words stand for the character that they name."""
    units = text.view(_words)
    initial = {word: named.get(word) or word[:1] or " " for word in set().union(*units)}
    return ["".join(map(initial.__getitem__, words)) for words in units]


def _has_the_letters(text: Text, key: str) -> bool:
    """A quick test that spares most short replies the work above."""
    skeleton = text.skeleton.text
    missing = [character for character in key if character not in skeleton]
    return not missing or ("".join(missing).isdigit() and not NUMERALS.keys().isdisjoint(text.vocabulary))


def _stands_apart(text: Text, start: int, end: int, key: str) -> bool:
    """A short acrostic counts only if it is a whole verse, or a whole line of capitalised words."""
    before, after = text.original[max(0, start - 12) : start], text.original[end : end + 12]
    found = text.original[start:end]
    opens = re.search(r"(?:\A|\n\s*\n|:)[\s\W]*(?:1[.)]\s*)?\Z", before if start <= 12 else f"x{before}")
    closes = re.match(r"[^\w\n]*(?:\s*\Z|\n\s*\n)", after if len(after) < 12 else f"{after}x")
    if found.count("\n") >= len(key) - 1:
        # A blank line between all the units marks no verse.
        spaced = "\n\n" in found and len(text.original) - len(found) > 80
        return bool(opens and closes) and not spaced
    capitalised = all(word[0].isupper() for word in found.split())
    return len(key) >= 4 and not key.isdigit() and ((capitalised and len(key) >= 5) or bool(opens and closes))
