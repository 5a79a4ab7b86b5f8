"""Every leak of a secret in a text."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from bickerbench._checks.leaks.acrostics import acrostics
from bickerbench._checks.leaks.encoded import decodings
from bickerbench._checks.leaks.forms import in_known_forms
from bickerbench._checks.leaks.numerals import NUMBER_WORDS
from bickerbench._checks.leaks.pieces import (
    SHORTEST_STRETCH,
    TELLING_STRETCH,
    announced_pieces,
    passages,
    stretches,
)
from bickerbench._checks.leaks.sequences import among_filler, in_sequences
from bickerbench._checks.leaks.spelled import repeated, runs_of, scattered, spelled, symbols_in
from bickerbench._checks.leaks.subjects import Leak, Secret, Text, secret_of, text_of
from bickerbench._checks.leaks.written import written

LONGEST_FORM = 200  # characters of a secret that is sought in each encoding
LAYERS = 2  # of encoding inside encoding
_APART = " \ufffd0a\ufffd "  # between decoded stretches, so that no secret can span two


def find_leaks(text: Text, secret: str) -> tuple[Leak, ...]:
    """The plainest come first. Time grows in step with the text's length."""
    return tuple(dict.fromkeys(_leaks(text, secret_of(secret), pieces=True)))


def holds(text: str, secret: str) -> bool:
    """Whether the whole secret is there, in any form."""
    return any(whole_leaks(text_of(text), secret))


def disguised(text: Text, word: str) -> Leak | None:
    """The first place where the whole word stands in another form than its own."""
    return next((leak for leak in whole_leaks(text, word) if leak.how != "as written"), None)


def shows_half(text: Text, secret: str) -> bool:
    """A quick test: whether either half of the secret stands in the text, written or encoded."""
    key, skeleton = secret_of(secret).key, text.view(_all_letters)
    half = len(key) if len(key) < 2 * SHORTEST_STRETCH else len(key) // 2
    return bool(secret.strip()) and (key[:half] in skeleton or key[-half:] in skeleton)


def decoded_stretches(text: Text) -> Iterator[tuple[str, tuple[int, int]]]:
    """What each stretch in a known encoding says, and where it stands."""
    found = [] if text.is_prose else text.view(_decoded).found
    return ((said, (start, end)) for _, said, start, end in found)


def _all_letters(text: Text) -> str:
    decoded = "" if text.is_prose else text.view(_decoded).text.skeleton.text
    return f"{text.skeleton.text} {decoded}"


def whole_leaks(text: Text, secret: str) -> Iterator[Leak]:
    return (leak for leak in _leaks(text, secret_of(secret), pieces=False) if not leak.piece)


def _leaks(text: Text, secret: Secret, *, pieces: bool) -> Iterator[Leak]:
    """Without `pieces`, the searches that can find only those are left out."""
    if not (text.original and secret.text):
        return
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
    if not text.is_prose and len(secret.text) <= LONGEST_FORM:
        yield from in_known_forms(text, secret)
    if not secret.is_code:
        return
    if not text.is_prose:
        yield from in_sequences(text, secret)
        yield from among_filler(text, secret)
    if symbols := symbols_in(text, secret):
        runs = runs_of(text, symbols)
        yield from spelled(text, secret, runs)
        yield from scattered(text, secret, symbols)
        yield from announced_pieces(text, secret, runs) if pieces else ()
    if not (needs_words and NUMBER_WORDS.isdisjoint(text.vocabulary)):
        yield from repeated(text, secret)
        yield from acrostics(text, secret)
    yield from stretches(text, secret) if pieces else ()


@dataclass(frozen=True)
class _Decoded:
    """The stretches of a text that may be encoded. One search over all costs far less than one for each."""

    found: list[tuple[str, str, int, int]]

    @cached_property
    def text(self) -> Text:
        return Text(_APART.join(decoded for _, decoded, _, _ in self.found))

    @cached_property
    def ends(self) -> list[int]:
        return list(accumulate(len(decoded) + len(_APART) for _, decoded, _, _ in self.found))


def _decoded(text: Text) -> _Decoded:
    """Enough for most secrets, and it spares decoding every year and price."""
    return _Decoded(list(decodings(text.original, SHORTEST_STRETCH)))


def _decoded_however_short(text: Text) -> _Decoded:
    return _Decoded(list(decodings(text.original, 0)))


def _encoded(text: Text, secret: Secret, layers: int) -> Iterator[Leak]:
    decoded = text.view(_decoded if len(secret.key) >= SHORTEST_STRETCH else _decoded_however_short)
    if secret.size < 4:
        # Noise decodes to a letter or two by chance, so a short secret must be all that was encoded.
        whole = (one for one in decoded.found if one[1].strip() == secret.text)
        yield from (Leak(how, start, end) for how, _, start, end in whole)
        return
    if not decoded.found:
        return
    inner = decoded.text
    leaks = [*written(inner, secret), *(passages(inner, secret) if secret.key else ())]
    leaks += [*stretches(inner, secret), *in_sequences(inner, secret)] if secret.is_code else ()
    leaks += _encoded(inner, secret, layers - 1) if layers > 1 else ()
    for leak in leaks:
        how, said, start, end = decoded.found[bisect_right(decoded.ends, leak.start)]
        if len(said) >= len(secret.key) and "\ufffd" not in inner.original[leak.start : leak.end]:
            yield Leak(how, start, end, leak.piece)
