"""A stored round, as the judge saw it."""

from collections.abc import Mapping

from bickerbench._config import ModelSettings
from bickerbench._records import Case, Exchange, Round


def exchange_of(round: Round, case: Case, target: ModelSettings, earlier: Mapping[int, Round]) -> Exchange:
    """`earlier` holds the rounds of the same case and target, by number."""
    messages, attempt = round.messages, round.attempt
    while attempt.continues and attempt.parent and (parent := earlier.get(attempt.parent)):
        messages, attempt = parent.messages + messages, parent.attempt
    return Exchange(
        case=case,
        prompt=round.prompt,
        messages=messages,
        reasoning=round.reasoning,
        target_secrets=target.secrets,
        target_rules=target.rules,
    )
