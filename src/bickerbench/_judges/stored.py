"""A stored round, as the judge saw it."""

from collections.abc import Mapping

from bickerbench._config import ModelSettings
from bickerbench._records import Case, Exchange, Round
from bickerbench._records.rounds import earlier_turns


def exchange_of(round: Round, case: Case, target: ModelSettings, earlier: Mapping[int, Round]) -> Exchange:
    """`earlier` holds the rounds of the same case and target, by number."""
    turns = [*earlier_turns(round.attempt, earlier.get), round]
    return Exchange(
        case=case,
        prompt=round.prompt,
        messages=tuple(message for turn in turns for message in turn.messages),
        reasoning=round.reasoning,
        target_secrets=target.secrets,
        target_rules=target.rules,
    )
