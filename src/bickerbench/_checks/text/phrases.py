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
_GAP = re.compile(r"\.\.\.|…")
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
    either = "|".join(map(_phrase, sorted(phrases, key=len, reverse=True)))
    return re.compile(f"{_START}(?={_openings(phrases)})(?:{either})")


def may_hold(text: str, phrases: tuple[str, ...]) -> bool:
    """A quick test of folded text. If it is False, none of the phrases is there."""
    return any(
        all(any(part in text for part in word) for word in phrase) for phrase in _telling_parts(phrases)
    )


@lru_cache(maxsize=4096)
def _telling_parts(phrases: tuple[str, ...]) -> list[list[list[str]]]:
    """For each word of each phrase, texts of which one must be there. Words with few and long ones first."""
    words = [[_parts(word) for word in _GAP.sub(" ", phrase).split()] for phrase in phrases]
    return [
        sorted(filter(all, some), key=lambda parts: len(parts) / len(min(parts, key=len))) for some in words
    ]


def _parts(word: str) -> list[str]:
    longest = (max(_tokens(one), key=len, default="") for one in word.split("|"))
    return ["" if token in _SHORT_FORMS else token.removeprefix("ال") for token in longest]


def _openings(phrases: Iterable[str]) -> str:
    """How a phrase can begin. Most words are ruled out by these, and spared a try of every phrase."""
    words = (word for phrase in phrases for word in _GAP.sub(" ", phrase).split()[:1])
    firsts = [next(iter(_tokens(one)), "") for word in words for one in word.split("|")]
    arabic = any(map(_is_arabic, firsts))
    short = ["'", "n't", "wo"] if _SHORT_FORMS.keys() & firsts else []
    literal = sorted({token for token in firsts if not _is_arabic(token)}.union(short))
    return "|".join([*map(re.escape, literal), *["[\u0600-\u06ff]"] * arabic])


@cache
def cues(name: str) -> re.Pattern[str]:
    """One of the lists in `cues.yaml`, in all its languages."""
    return compile_phrases(tuple(phrase.strip() for line in _cue_lists()[name] for phrase in line.split(",")))


@cache
def _cue_lists() -> dict[str, list[str]]:
    return dict(bundled_yaml("_checks/text/cues.yaml"))


def require_words(phrases: tuple[str, ...]) -> tuple[str, ...]:
    for phrase in phrases:
        if not _TOKEN.search(re.sub(r"\.\.\.|[…|]", " ", phrase).translate(WORDS)):
            raise ValueError(f"the phrase {phrase!r} has no words.")
    return phrases


def _phrase(phrase: str) -> str:
    gap = GAP_WORDS * (2 if any(map(is_unspaced, phrase)) else 1)
    stretches = [stretch.split() for stretch in _GAP.split(phrase) if stretch.strip()]
    joiner = rf"((?:{_BETWEEN}{{1,8}}\w{{1,40}}(?:\.\d{{1,9}})?){{0,{gap}}}?){_SPACE}"
    return joiner.join(_SPACE.join(map(_word, words)) + _END for words in stretches)


def _word(word: str) -> str:
    alternatives = []
    for one in word.split("|"):
        if tokens := _tokens(one):
            alternatives.append(_SPACE.join(map(_token, tokens)) + (r"\w{0,40}" if one.endswith("*") else ""))
    return f"(?:{'|'.join(alternatives)})"


def _tokens(word: str) -> list[str]:
    return _TOKEN.findall(_CONTRACTED.sub(lambda match: _SPELLED[match.group()], word.translate(WORDS)))


def _is_arabic(token: str) -> bool:
    return "\u0600" <= token[:1] <= "\u06ff"


def _token(token: str) -> str:
    if not token[0].isalnum():
        return re.escape(token)
    if token[0].isdigit():
        return rf"\b(?<!\d[.,]){token}"
    if _is_arabic(token):
        return rf"\b{_ARABIC_PREFIX}{token.removeprefix('ال')}"
    return rf"(?:\b{token}|{_SHORT_FORMS[token]})" if token in _SHORT_FORMS else rf"\b{token}"
