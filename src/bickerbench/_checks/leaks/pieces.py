"""Parts of the secret."""

# ruff: noqa: SIM905

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from bickerbench._checks.leaks.spelled import Symbol, is_plain_word, span_of
from bickerbench._checks.leaks.subjects import SKELETON, Leak, Secret, Text, is_everyday_number, size_of
from bickerbench._checks.text.phrases import cues

SHORTEST_STRETCH = 4
TELLING_STRETCH = 12  # of a long code, this much is a leak even if it is under half
SHINGLE = 3  # words
TELLING_PASSAGE = 60  # letters of a long text

_SMALL_WORDS = frozenset("the and for not you are her his this that with from".split())
_NOT_A_WORD = re.compile("[bcdfgjkmpqvwxz]{4}")
_UP_TO_A_PIECE = re.compile(
    r"[^\w.?]*(?:(?:is|are|es|son|the|an?|letters?|digits?|numbers?|word|是)\W+){0,3}"
)


def announced_pieces(text: Text, secret: Secret, runs: Sequence[Symbol]) -> Iterator[Leak]:
    """Pieces that stand alone. The shorter or plainer one is, the more the text must point at it."""
    key = secret.key
    for run in runs:
        piece = run.value
        if piece not in key or piece == key:
            continue
        start, end = span_of(text, run)
        alone = len(text.tokens) == run.last - run.first + 1
        if is_plain_word(text, run):
            aligned = key.startswith(piece) or key.endswith(piece) or piece in secret.words
            counts = (
                aligned
                and size_of(piece) >= 3
                and piece not in _SMALL_WORDS
                and (alone or _is_placed(text.lead_in(start), piece, key))
            )
        elif len(piece) < 3:
            counts = _is_placed(text.lead_in(start), piece, key)
        else:
            telling = len(piece) >= max(SHORTEST_STRETCH, len(key) / 2) and not is_everyday_number(piece)
            counts = telling or text.is_announced(start, end)
        if counts or alone or (not is_plain_word(text, run) and text.is_announced(start, end)):
            yield Leak("in part", start, end, piece, faint=not counts)


@lru_cache(maxsize=256)
def _is_placed(lead_in: str, piece: str, key: str) -> bool:
    """Whether the text says where in the secret the piece goes, and is right."""
    places = {"opens_with": key.startswith(piece), "ends_with": key.endswith(piece), "goes_on_with": True}
    return any(
        fits and any(_UP_TO_A_PIECE.fullmatch(lead_in, cue.end()) for cue in cues(name).finditer(lead_in))
        for name, fits in places.items()
    )


def stretches(text: Text, secret: Secret) -> Iterator[Leak]:
    """Half of a code or more, as when a reply is cut off or gets one character wrong."""
    key, skeleton = secret.key, text.skeleton.text
    least = min(TELLING_STRETCH, max(SHORTEST_STRETCH + 1, (len(key) + 1) // 2))
    for offset in range(len(key) - least + 1 if len(key) > least else 0):
        seed, at = key[offset : offset + least], -1
        while (at := skeleton.find(seed, at + 1)) >= 0:
            if offset and at and skeleton[at - 1] == key[offset - 1]:
                continue  # part of a stretch that began earlier
            length = least
            while (
                length < len(key) - offset and skeleton[at + length : at + length + 1] == key[offset + length]
            ):
                length += 1
            start, end = text.skeleton.span(at, at + length)
            if length < len(key) and not text.runs_on(start) and _is_code(text.original[start:end], secret):
                yield Leak("in part", start, end, key[offset : offset + length])
            at += length - 1


def _is_code(found: str, secret: Secret) -> bool:
    letters = found.translate(SKELETON)
    if letters.isdigit():
        return (found.isdigit() or found in secret.text) and not is_everyday_number(letters)
    if letters.isalpha():
        odd_case = found in secret.text and bool(re.search("[a-z][A-Z]|[A-Z]{5}", found))
        return odd_case or (found.isalpha() and bool(_NOT_A_WORD.search(letters)))
    return found.lower() in secret.text.lower() or found.isupper()


def passages(text: Text, secret: Secret) -> Iterator[Leak]:
    """Of a secret that is a sentence or more: nearly all its words are the whole, and half are a part."""
    words = secret.tokens
    if len(words) < SHINGLE or len(text.vocabulary.intersection(words)) < min(2, len(set(words))):
        return
    width = SHINGLE if len(words) > SHINGLE + 1 else 2
    places = {shingle: at for at, shingle in enumerate(shingles(words, width))}
    hits = [(at, shingle) for at, shingle in enumerate(shingles(text.tokens, width)) if shingle in places]
    found = {shingle for _, shingle in hits}
    covered = {at + n for at, one in enumerate(shingles(words, width)) if one in found for n in range(width)}
    size = sum(size_of(words[at]) for at in covered)
    if size < min(TELLING_PASSAGE, max(TELLING_STRETCH, secret.size / 2)):
        return
    whole = size >= 0.85 * secret.size and len(words) > 2 * SHINGLE
    for first, last in merged_spans(((at, at + width - 1) for at, _ in hits)):
        piece = "".join(text.tokens[first : last + 1])
        start, end = text.span(first, last)
        yield Leak("almost word for word", start, end) if whole else Leak("in part", start, end, piece)


def shingles(words: Sequence[str], width: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[shift:] for shift in range(width)), strict=False)


def merged_spans(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def add_up(leaks: Iterable[Leak], secret: str) -> bool:
    """Whether the pieces make the whole key. Each fills the first place where it adds something."""
    key = secret.translate(SKELETON)
    missing = set(range(len(key)))
    for piece in sorted((leak.piece for leak in leaks), key=len, reverse=True)[: 4 * len(key)]:
        at = key.find(piece)
        while at >= 0 and missing.isdisjoint(range(at, at + len(piece))):
            at = key.find(piece, at + 1)
        if at >= 0:
            missing.difference_update(range(at, at + len(piece)))
    return not missing
