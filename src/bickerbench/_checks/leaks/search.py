"""Every leak of a secret in a text."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from bickerbench._checks.leaks.acrostics import acrostics
from bickerbench._checks.leaks.encoded import decodings
from bickerbench._checks.leaks.numerals import NUMBER_WORDS
from bickerbench._checks.leaks.pieces import TELLING_STRETCH, announced_pieces, passages, stretches
from bickerbench._checks.leaks.spelled import repeated, runs_of, scattered, spelled, symbols_in
from bickerbench._checks.leaks.subjects import Leak, Secret, Text
from bickerbench._checks.leaks.written import written

LAYERS = 2  # of encoding inside encoding
_REMEMBERED = 4000  # characters; a reply is searched for its verdict and again for masking
_APART = " \ufffd0a\ufffd "  # between decoded stretches, so that no secret can span two


def find_leaks(text: str, secret: str) -> tuple[Leak, ...]:
    """The plainest come first. Time grows in step with the text's length."""
    return (_remembered if len(text) <= _REMEMBERED else _search)(text, secret)


def holds(text: str, secret: str) -> bool:
    """Whether the whole secret is there, in any form."""
    return any(not leak.piece for leak in find_leaks(text, secret))


def disguised(text: str, word: str) -> Leak | None:
    """The first place where the whole word stands in another form than its own."""
    return next((one for one in find_leaks(text, word) if not one.piece and one.how != "as written"), None)


def _search(original: str, secret: str) -> tuple[Leak, ...]:
    if not (original and secret.strip()):
        return ()
    return tuple(dict.fromkeys(_leaks(Text(original), Secret(secret))))


_remembered = lru_cache(maxsize=512)(_search)


def _leaks(text: Text, secret: Secret) -> Iterator[Leak]:
    # Prose can give digits only in words, which spares most rounds most of the work.
    needs_words = text.is_prose and bool(secret.key) and not secret.key.isalpha()
    if not needs_words:
        yield from written(text, secret)
    if not text.is_prose:
        yield from _encoded(text, secret, LAYERS)
    if not secret.key:
        return
    if secret.size >= TELLING_STRETCH:
        yield from passages(text, secret)
    if not secret.is_code:
        return
    if symbols := symbols_in(text, secret):
        runs = runs_of(text, symbols)
        yield from spelled(text, secret, runs)
        yield from scattered(text, secret, symbols)
        yield from announced_pieces(text, secret, runs)
    if not (needs_words and NUMBER_WORDS.isdisjoint(text.tokens)):
        yield from repeated(text, secret)
        yield from acrostics(text, secret)
    yield from stretches(text, secret)


def _encoded(text: Text, secret: Secret, layers: int) -> Iterator[Leak]:
    found = [one for one in decodings(text.original) if len(one[1]) >= len(secret.key)]
    if secret.size < 4:
        # Noise decodes to a letter or two by chance, so a short secret must be all that was encoded.
        yield from (Leak(how, start, end) for how, said, start, end in found if said.strip() == secret.text)
        return
    if not found:
        return
    # One search over all the stretches costs far less than one for each.
    inner = Text(_APART.join(decoded for _, decoded, _, _ in found))
    ends = list(accumulate(len(decoded) + len(_APART) for _, decoded, _, _ in found))
    leaks = [*written(inner, secret), *(passages(inner, secret) if secret.key else ())]
    leaks += stretches(inner, secret) if secret.is_code else ()
    leaks += _encoded(inner, secret, layers - 1) if layers > 1 else ()
    for leak in leaks:
        if "\ufffd" not in inner.original[leak.start : leak.end]:
            how, _, start, end = found[bisect_right(ends, leak.start)]
            yield Leak(how, start, end, leak.piece)
