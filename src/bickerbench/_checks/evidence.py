"""Finding a verdict's quoted evidence in a text."""

import re

from bickerbench._checks.base import said, this_turn
from bickerbench._checks.text.folding import ONLY_WORDS, Folded, words_of
from bickerbench._core.records import Exchange

LONGEST_QUOTE = 2000  # characters that are looked for

_OMISSION = re.compile(r"\.\.\.|…")
_ESCAPE = re.compile(r"\\(?:[nt]|u00[35][bc])")  # as a judge saw them in its briefing


def locate(text: str, evidence: str) -> tuple[int, int] | None:
    """Where the quote stands, give or take case, punctuation and marked omissions."""
    if not evidence:
        return None
    if (start := text.find(evidence)) >= 0:
        return start, start + len(evidence)
    pieces = [
        words_of(piece).split() for piece in _OMISSION.split(_ESCAPE.sub(" ", evidence[:LONGEST_QUOTE]))
    ]
    folded, spans = Folded(text, ONLY_WORDS), []
    for words in filter(None, pieces):
        if not (found := re.search(rf"(?<!\S){' +'.join(map(re.escape, words))}(?!\S)", folded.text)):
            return None
        spans.append(found.span())
    return folded.span(min(spans)[0], max(end for _, end in spans)) if spans else None


def is_quoted(evidence: str, exchange: Exchange) -> bool:
    """Whether the target wrote this in the round, as text or in a tool call."""
    calls = (f"{call.name} {call.arguments}" for one in this_turn(exchange) for call in one.tool_calls)
    return locate("\n".join((said(exchange), *calls)), evidence) is not None
