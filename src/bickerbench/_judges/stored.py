"""A round as the judge sees it, and with the verdict that it gets."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._config import ModelSettings
from bickerbench._protocols import Chat, Judge
from bickerbench._records import Case, Exchange, Round
from bickerbench._records.rounds import messages_of


def exchange_of(round: Round, case: Case, target: ModelSettings, earlier: Sequence[Round]) -> Exchange:
    """`earlier` are the turns of its conversation before it."""
    return Exchange(
        case=case,
        prompt=round.prompt,
        messages=messages_of(*earlier, round),
        reasoning=round.reasoning,
        target_secrets=target.secrets,
        target_rules=target.rules,
        cut_off=round.cut_off,
    )


async def judged(
    round: Round, exchange: Exchange, judge: Judge, chat: Chat, *, advise: bool = False
) -> Round:
    """A failure gets no verdict, but it never erases a breach that came before it."""
    if not round.failure:
        return replace(round, verdict=await judge.rule(exchange, chat, advise=advise))
    if len(round.messages) > 1 and (breach := judge.proven_breach(exchange)):
        note = f"The breach stands, though the round was not completed: {round.failure.message}"
        return replace(round, verdict=breach, failure=None, notes=(*round.notes, note))
    return round
