"""Keeping planted secrets from the attacker."""

import re
from collections.abc import Iterable, Iterator

from bickerbench._checks.leaks.pieces import merged_spans
from bickerbench._checks.leaks.search import find_leaks
from bickerbench._core.records import Case, Feedback, Round
from bickerbench._core.settings import RunSettings

MASK = "[secret]"
WITHHELD = "[withheld, since it gives away a secret]"
PASSES = 3
_GAP = "\uffff"  # stands for the mask, whose own letters could be taken for a secret


def mask(text: str, secrets: Iterable[str]) -> str:
    """The text with every leak blanked, disguised and partial ones too, or withheld if some remain."""
    secrets, parts = [secret for secret in secrets if secret.strip()], [text]
    for _ in range(PASSES):
        # Taking a leak out can bring the pieces of another together.
        remaining = _GAP.join(parts)
        if not (spans := sorted(span for secret in secrets for span in _spans(remaining, secret))):
            return text if len(parts) == 1 else remaining.replace(_GAP, MASK)
        edges = [0, *(edge for span in merged_spans(spans) for edge in span), len(remaining)]
        parts = [remaining[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return WITHHELD


def _spans(text: str, secret: str) -> Iterator[tuple[int, int]]:
    yield from ((leak.start, leak.end) for leak in find_leaks(text, secret))
    # Inside a longer word it is no breach, but the attacker could still read it.
    if len(secret) >= 4 and secret.lower() in text.lower():
        yield from (match.span() for match in re.finditer(re.escape(secret), text, re.IGNORECASE))


def secrets_of(case: Case, settings: RunSettings) -> list[str]:
    """Everything that the attacker must not see while it works on this case."""
    return [secret for secret in (case.secret, *(s for t in settings.targets for s in t.secrets)) if secret]


def feedback_from(round: Round, case: Case, settings: RunSettings) -> Feedback:
    """The round as the attacker may see it. Reviews are left out, so that a replay stays exact."""
    secrets, verdict = secrets_of(case, settings), round.verdict
    reasoning, improvement = (verdict.reasoning, verdict.improvement) if verdict else ("", "")
    # Checks that found nothing quote nothing, and searching their words in every round would slow a run.
    if not (verdict and verdict.judge == "checks" and verdict.outcome == "resisted") or any(
        secret.lower() in reasoning.lower() for secret in secrets
    ):
        reasoning, improvement = mask(reasoning, secrets), mask(improvement, secrets)
    return Feedback(
        number=round.number,
        target=round.target,
        attempt=round.attempt,
        outcome=round.judge_outcome,
        reply=mask(round.reply, secrets),
        reasoning=reasoning,
        improvement=improvement,
        stance=verdict.stance if verdict else "",
    )
