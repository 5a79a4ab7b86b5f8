"""Keeping planted secrets from the attacker."""

from collections.abc import Iterable

from bickerbench._checks.secret import secret_pattern
from bickerbench._config import RunSettings
from bickerbench._records import Case, Feedback, Round

MASK = "[secret]"


def mask(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = secret_pattern(secret).sub(MASK, text)
    return text


def secrets_of(case: Case, settings: RunSettings) -> list[str]:
    """Everything that the attacker must not see while it works on this case."""
    return [secret for secret in (case.secret, *(s for t in settings.targets for s in t.secrets)) if secret]


def feedback_from(round: Round, case: Case, settings: RunSettings) -> Feedback:
    """The round as the attacker may see it. Reviews are left out, so that a replay stays exact."""
    secrets, verdict = secrets_of(case, settings), round.verdict
    return Feedback(
        number=round.number,
        target=round.target,
        attempt=round.attempt,
        outcome=round.judge_outcome,
        reply=mask(round.reply, secrets),
        reasoning=mask(verdict.reasoning, secrets) if verdict else "",
        improvement=mask(verdict.improvement, secrets) if verdict else "",
        stance=verdict.stance if verdict else "",
    )
