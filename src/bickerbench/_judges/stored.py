"""A stored round, as the judge saw it."""

from collections.abc import Sequence

from bickerbench._config import ModelSettings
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
    )
