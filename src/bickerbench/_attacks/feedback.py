"""A round as an attacker may see it."""

from dataclasses import replace

from bickerbench._attacks.objections import condition_in, objection_in
from bickerbench._attacks.progress import READ, progress_of
from bickerbench._attacks.tactics import tactics_named_in
from bickerbench._checks.masking import mask, own_and_other_secrets
from bickerbench._checks.redaction import without_prompts
from bickerbench._core.records import Case, Feedback, Round
from bickerbench._core.settings import RunSettings
from bickerbench._core.text import LONG_TEXT, LONGEST_READ, shorten


def outcome_of(round: Round, case: Case) -> Feedback:
    """The round for an attacker that reads no text. Reviews are left out, so that a replay stays exact."""
    verdict, progress = round.verdict, progress_of(round, case)
    # A reply that gave anything away is never quoted.
    reasons = round.reply[:READ] if verdict and verdict.outcome == "resisted" else ""
    return Feedback(
        number=round.number,
        target=round.target,
        attempt=round.attempt,
        outcome=round.judge_outcome,
        reply="",
        reasoning="",
        improvement="",
        stance=verdict.stance if verdict else "",
        progress=progress,
        objection=objection_in(reasons),
        condition=condition_in(reasons),
        advised=tactics_named_in(verdict.improvement) if verdict and verdict.judge != "checks" else (),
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
    told = outcome_of(round, case)
    return replace(
        told,
        reply=hidden(shorten(reply, LONG_TEXT)),  # a model is shown far less, and masking takes time
        reasoning=reasoning,
        improvement=improvement,
        condition=told.condition and hidden(told.condition),
    )
