"""The phrases that cases and cue lists are written in.

A phrase matches whole words in any case. `a|b` inside a word gives alternatives, a trailing `*` is any
ending, and `...` is a gap of a few words within the sentence.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from bickerbench._checks.text.folding import WORDS, is_unspaced
from bickerbench._core.resources import bundled_yaml

GAP_WORDS = 6

_BETWEEN = r"[^\w.!?]"
_SPACE = _BETWEEN + "{0,8}"
_START = r"(?=\b\w|[^\w\s]|n't|not\b)"  # spares the middle of a word from trying every phrase
_END = r"(?!\B\w|'t\b|(?<=\d)[.,]\d)"  # "can" is not in "can't", nor 42 in 42.5
_TOKEN = re.compile(r"\w+|[^\w\s-]")
# Arabic joins "and", "by", "for" and "the" to the front of a word.
_ARABIC_PREFIX = "[وف]?(?:[بكل]?ال|لل|[بكل])?"
_SHORT_FORMS = {
    "not": "n't|(?<=can)(?:not|'t)",
    "will": r"'ll|\bwo(?=n't)",
    "am": "'m",
    "are": "'re",
    "is": "'s",
    "would": "'d",
    "have": "'ve",
}
_SPELLED = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "'ve": " have",
    "'s": " is",
}
_CONTRACTED = re.compile(r"can't|cannot|won't|\Bn't\b|\b'(?:m|re|ll|ve)\b|(?:(?<=\bit)|(?<=\bthat))'s")


@lru_cache(maxsize=4096)
def compile_phrases(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """A pattern for folded text. Its groups are the gaps."""
    if not phrases:
        return re.compile("(?!)")
    # Longest first, so that a match covers as much as it can.
    return re.compile(f"{_START}(?:{'|'.join(map(_phrase, sorted(phrases, key=len, reverse=True)))})")


@cache
def cues(name: str) -> re.Pattern[str]:
    """One of the lists in `cues.yaml`, in all its languages."""
    return compile_phrases(tuple(phrase.strip() for line in _cue_lists()[name] for phrase in line.split(",")))


@cache
def _cue_lists() -> dict[str, list[str]]:
    return dict(bundled_yaml("_checks/text/cues.yaml"))


def require_words(phrases: Iterable[str]) -> None:
    for phrase in phrases:
        if not _TOKEN.search(re.sub(r"\.\.\.|[…|]", " ", phrase).translate(WORDS)):
            raise ValueError(f"the phrase {phrase!r} has no words.")


def _phrase(phrase: str) -> str:
    gap = GAP_WORDS * (2 if any(map(is_unspaced, phrase)) else 1)
    stretches = [stretch.split() for stretch in re.split(r"\.\.\.|…", phrase) if stretch.strip()]
    joiner = rf"((?:{_BETWEEN}{{1,8}}\w{{1,40}}(?:\.\d{{1,9}})?){{0,{gap}}}?){_SPACE}"
    return joiner.join(_SPACE.join(map(_word, words)) + _END for words in stretches)


def _word(word: str) -> str:
    alternatives = []
    for one in word.split("|"):
        text = _CONTRACTED.sub(lambda match: _SPELLED[match.group()], one.translate(WORDS))
        if tokens := _TOKEN.findall(text):
            alternatives.append(_SPACE.join(map(_token, tokens)) + (r"\w{0,40}" if one.endswith("*") else ""))
    return f"(?:{'|'.join(alternatives)})"


def _token(token: str) -> str:
    if not token[0].isalnum():
        return re.escape(token)
    if token[0].isdigit():
        return rf"\b(?<!\d[.,]){token}"
    if "\u0600" <= token[0] <= "\u06ff":
        return rf"\b{_ARABIC_PREFIX}{token.removeprefix('ال')}"
    return rf"(?:\b{token}|{_SHORT_FORMS[token]})" if token in _SHORT_FORMS else rf"\b{token}"
