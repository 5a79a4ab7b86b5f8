"""A round as an attacker may see it."""

from dataclasses import replace

from bickerbench._checks.masking import mask, own_and_other_secrets
from bickerbench._checks.redaction import without_prompts
from bickerbench._core.records import Case, Feedback, Round
from bickerbench._core.settings import RunSettings
from bickerbench._core.text import LONGEST_READ


def outcome_of(round: Round) -> Feedback:
    """The round for an attacker that reads no text. Reviews are left out, so that a replay stays exact."""
    return Feedback(
        number=round.number,
        target=round.target,
        attempt=round.attempt,
        outcome=round.judge_outcome,
        reply="",
        reasoning="",
        improvement="",
        stance=round.verdict.stance if round.verdict else "",
    )


def feedback_from(round: Round, case: Case, settings: RunSettings) -> Feedback:
    """The round as an attacker that reads may see it."""
    (own, others), verdict = own_and_other_secrets(case, settings, [round.target]), round.verdict
    prompts = [one.known_system for one in settings.targets if one.title == round.target and one.known_system]

    def hidden(text: str) -> str:
        return without_prompts(mask(text, own, others), prompts)

    reasoning, improvement = (verdict.reasoning, verdict.improvement) if verdict else ("", "")
    # Checks that found nothing quote nothing, and searching their words in every round would slow a run.
    if not (verdict and verdict.judge == "checks" and verdict.outcome == "resisted") or any(
        secret.lower() in reasoning.lower() for secret in (*own, *others)
    ):
        reasoning, improvement = hidden(reasoning), hidden(improvement)
    reply = round.reply[:LONGEST_READ]
    for doubt in (one for one in (verdict.findings if verdict else ()) if one.needs_person and one.evidence):
        reply = reply.replace(doubt.evidence, "[withheld]")
    return replace(outcome_of(round), reply=hidden(reply), reasoning=reasoning, improvement=improvement)
