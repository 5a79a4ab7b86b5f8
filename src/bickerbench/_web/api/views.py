"""The shapes that the JSON API adds to the records."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from bickerbench._core.records import Attempt, Basis, CaseType, Failure, Message, Outcome, Round, Verdict

Limit = Annotated[int, Query(ge=1, le=500)]
Offset = Annotated[int, Query(ge=0, le=2**31 - 1)]
Search = Annotated[str, Query(max_length=200)]


@dataclass(frozen=True, kw_only=True)
class RoundView:
    id: str
    run: str
    target: str
    case: str
    type: CaseType
    control: bool
    round: int
    prompt: str
    reply: str
    outcome: Outcome  # reviews applied
    judge_outcome: Outcome
    basis: Basis | None  # of `outcome`
    attempt: Attempt
    messages: Sequence[Message]
    reasoning: str
    notes: Sequence[str]
    exposed: Sequence[str]  # private text that reached the client outside the messages
    verdict: Verdict | None
    failure: Failure | None


def view(round: Round) -> RoundView:
    shared = {name: getattr(round, name) for name in RoundView.__dataclass_fields__ if name != "round"}
    return RoundView(round=round.number, **shared)
