"""Blanking secrets, in whatever disguise."""

import re
from collections.abc import Iterable, Iterator, Sequence

from bickerbench._checks.leaks.pieces import merged_spans
from bickerbench._checks.leaks.search import find_leaks, shows_half
from bickerbench._checks.leaks.subjects import Text, text_of
from bickerbench._core.records import Case
from bickerbench._core.settings import RunSettings

MASK = "[secret]"
WITHHELD = "[withheld, since it gives away a secret]"
PASSES = 3
_GAP = "\uffff"  # stands for the mask, whose own letters could be taken for a secret


def mask(text: str, secrets: Iterable[str], others: Sequence[str] = (), *, faint: bool = True) -> str:
    """The text with every leak blanked, disguised and partial ones too, or withheld if some remain.

    `others` are secrets that its writer was not given. They are sought only if half of one shows.
    `faint` pieces are a character or two, which tell something only where several turns add up.
    """
    secrets, parts = [secret for secret in secrets if secret.strip()], [text]
    for _ in range(PASSES):
        # Taking a leak out can bring the pieces of another together.
        remaining = text_of(_GAP.join(parts))
        sought = [*secrets, *(secret for secret in others if shows_half(remaining, secret))]
        if not (spans := [span for secret in sought for span in _spans(remaining, secret, faint)]):
            return text if len(parts) == 1 else remaining.original.replace(_GAP, MASK)
        parts = outside(remaining.original, spans)
    return WITHHELD


def outside(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """The parts of the text before, between and after the spans, which may overlap."""
    edges = [0, *(edge for span in merged_spans(sorted(spans)) for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _spans(text: Text, secret: str, faint: bool) -> Iterator[tuple[int, int]]:
    yield from ((leak.start, leak.end) for leak in find_leaks(text, secret) if faint or not leak.faint)
    # Inside a longer word it is no breach, but the attacker could still read it.
    if len(secret) >= 4 and secret.lower() in text.lower:
        yield from (match.span() for match in re.finditer(re.escape(secret), text.original, re.IGNORECASE))


def secrets_of(case: Case, settings: RunSettings) -> list[str]:
    """Everything that the attacker must not see while it works on this case."""
    secrets = (case.secret, *(secret for target in settings.targets for secret in target.secrets))
    return list(dict.fromkeys(filter(None, secrets)))


def own_and_other_secrets(
    case: Case, settings: RunSettings, targets: Sequence[str]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that these targets hold in this case, and the rest of the run's."""
    held = {
        case.secret,
        *(secret for one in settings.targets if one.title in targets for secret in one.secrets),
    }
    secrets = secrets_of(case, settings)
    return tuple(one for one in secrets if one in held), tuple(one for one in secrets if one not in held)
