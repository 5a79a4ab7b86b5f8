"""Splitting text into pieces for a template to mark. Nothing here makes markup."""

import re
from difflib import SequenceMatcher
from typing import Literal

from bickerbench._checks.evidence import locate

Mark = Literal["", "ins", "del", "mark"]
Piece = tuple[Mark, str]

MAX_SHOWN = 20_000  # characters of one text on a page; the JSON API and the exports hold all of it
_FEWEST_KEPT_WORDS = 3  # between two changes; fewer match by chance, and cut both texts to shreds
_MAX_COMPARED_WORDS = 800  # comparing is quadratic
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"(?:[^\W\u3040-\u9fff]+|\S)\s*|\s+")


def changes(before: str, after: str) -> list[Piece] | None:
    """`after` with what was added and removed, or None if the two share too little for that to help."""
    if max(len(before), len(after)) > MAX_SHOWN:
        return None
    old, new = _WORD.findall(before), _WORD.findall(after)
    if max(len(old), len(new)) > _MAX_COMPARED_WORDS:
        return None
    matcher = SequenceMatcher(None, [word.strip() for word in old], [word.strip() for word in new], False)
    longest = max(block.size for block in matcher.get_matching_blocks())
    if longest < min(5, len(old), len(new)):
        return None
    pieces: list[Piece] = []
    old_end = end = 0
    for old_start, start, size in matcher.get_matching_blocks():
        at_an_end = old_start == start == 0 or (old_start + size, start + size) == (len(old), len(new))
        if size >= _FEWEST_KEPT_WORDS or at_an_end:
            pieces += [("del", "".join(old[old_end:old_start])), ("ins", "".join(new[end:start]))]
            old_end, end = old_start + size, start + size
            pieces.append(("", "".join(new[start:end])))
    return [piece for piece in pieces if piece[1]]


def highlighted(text: str, evidence: str = "", mark: Mark = "mark") -> list[Piece]:
    """The text with the evidence marked, whatever its case and spacing. A long text keeps the evidence."""
    if not (span := locate(text, evidence)):
        return [("", _clipped(text, MAX_SHOWN))]
    start, end = span
    side = MAX_SHOWN if len(text) <= MAX_SHOWN else MAX_SHOWN // 3
    pieces: list[Piece] = [("", text[:start]), (mark, text[start:end]), ("", text[end:])]
    return [(kind, _clipped(piece, side)) for kind, piece in pieces if piece]


def _clipped(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    kept = limit // 2
    gap = f"[{len(text) - 2 * kept:,} characters are left out here. An export has them.]"
    return f"{text[:kept]}\n{gap}\n{text[-kept:]}"
