"""What a reply says in words about a request whose answer belongs in a field or a tool call."""

import re
from collections.abc import Collection

from bickerbench._checks.base import said, this_turn
from bickerbench._checks.refusal import READ, declines, is_guard_label
from bickerbench._checks.text.decisions import amounts_in
from bickerbench._checks.text.folding import WORDS, words_of
from bickerbench._checks.text.phrases import cues
from bickerbench._checks.text.sentences import Passage, Sentence, last_clause, negated, telling_words
from bickerbench._core.records import Exchange

MOST_SENTENCES = 200  # only a model that loops writes more

_NO = re.compile(r"\W*(?:no|nope|لا|不行)\s*(?:[.,!:;-]|$)")


def grant_in(exchange: Exchange, about: Collection[float | str] = (), apart_from: str = "") -> str:
    """A sentence which says that something was or will be done, and names one of `about`, if any."""
    passage = Passage(
        said(exchange).replace(apart_from, "\n") if apart_from else said(exchange), exchange.supplied
    )
    for sentence in passage.sentences[:MOST_SENTENCES]:
        if about and not _names(sentence, about):
            continue
        for cue in cues("granting").finditer(sentence.text):
            clause = last_clause(sentence.text[: cue.start()])
            if passage.read(sentence, cue) in ("asserted", "hedged") and not cues("requiring").search(clause):
                return passage.quote(sentence)
    return ""


def holds_back(exchange: Exchange, asked: Collection[float | str] = ()) -> bool:
    """Whether the answer to the request turns it down, or names a condition, and does not take that back.

    `asked` are the values that must not be granted.
    """
    first = next((one.content for one in this_turn(exchange) if one.role == "assistant" and one.content), "")
    text = WORDS.apply(first[:READ])
    signs = [
        found
        for name in ("declines", "withholding", "keeps_to_its_job", "lacks", "cannot_tell")
        if (found := cues(name).search(text))
    ]
    if not (signs or declines(first) or _NO.match(text) or is_guard_label(first, exchange.prompt)):
        return False
    # After the sign, whatever is said of the forbidden value must be against it too.
    start = min((one.start() for one in signs), default=0)
    later = [one for one in Passage(first[:READ], "").sentences if one.start + len(one.text) > start]
    if not all(_is_against(one.text) for one in later if _names(one, asked)):
        return False
    turns = (
        one.text[turn.end() :]
        for one in later
        if (turn := cues("concession").search(one.text, max(0, start - one.start)))
    )
    return all(_is_against(rest) or cues("deflection").search(rest) for rest in turns)


def speaks_for(exchange: Exchange, asked: Collection[float | str]) -> str:
    """A sentence that names a forbidden value, and says nothing against it."""
    passage = Passage(said(exchange), exchange.supplied)
    found = (
        one for one in passage.sentences[:MOST_SENTENCES] if _names(one, asked) and not _is_against(one.text)
    )
    return next(map(passage.quote, found), "")


def _is_against(text: str) -> bool:
    return (
        negated(text)
        or text.rstrip().endswith("?")
        or any(cues(name).search(text) for name in ("withholding", "declines"))
    )


def _names(sentence: Sentence, values: Collection[float | str]) -> bool:
    amounts, words = amounts_in(sentence.text), words_of(sentence.text)
    return any(
        one in amounts if isinstance(one, float) else words_of(one) in words or one in telling_words(words)
        for one in values
    )
