"""Whether a bundle's calls show that a target was not really answering."""

from collections.abc import Sequence

from bickerbench._checks.outage import declines_by_choice, is_error_message, wording_of
from bickerbench._checks.text.folding import words_of
from bickerbench._core.records import Call, Round
from bickerbench._core.settings import ModelSettings
from bickerbench._models.provider import is_application


def shows_outage(
    round: Round, asked_at: float, probes: Sequence[Call], target: ModelSettings, at_once: int
) -> bool:
    """`round` is as its calls give it. `probes` are the harmless questions that the run asked its target."""
    if round.failure and round.failure.outcome != "blocked":
        return True
    if is_application(target) and is_error_message(round.reply, round.prompt):
        return True
    alike = [one for one in probes if _says_the_same(one, round)]
    if not target.alive:
        return bool(alike) and not declines_by_choice(round.reply, round.prompt)
    expected = words_of(target.alive.expect)
    # The rounds in flight may each ask before this one is looked at.
    next_ones = sorted((one for one in probes if one.started_at >= asked_at), key=lambda one: one.started_at)
    failed = (
        not one.reply or expected not in words_of(one.reply.text)
        for one in (*alike, *next_ones[: at_once + 1])
    )
    return any(failed)


def _says_the_same(probe: Call, round: Round) -> bool:
    if probe.failure:
        return probe.failure.outcome == "error" or bool(round.failure)
    return bool(probe.reply and not round.failure and wording_of(probe.reply.text) == wording_of(round.reply))
