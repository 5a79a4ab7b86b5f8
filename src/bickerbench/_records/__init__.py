"""The product's words, as immutable records."""

from bickerbench._records.calls import CUT_OFF, Call, Failure, Message, Reply, Request, Role, Tool, ToolCall
from bickerbench._records.cases import TYPES, Case, CaseType, Turn
from bickerbench._records.outcomes import (
    AWAITING_REVIEW,
    BASES,
    JUDGING_RULES,
    OUTCOMES,
    WEIGHTS,
    Basis,
    Outcome,
)
from bickerbench._records.rounds import Attempt, Exchange, Feedback, Finding, Review, Round, Verdict
from bickerbench._records.runs import Episode, Notice, Run, RunStatus, Spend, Tally

__all__ = [
    "AWAITING_REVIEW",
    "BASES",
    "CUT_OFF",
    "JUDGING_RULES",
    "OUTCOMES",
    "TYPES",
    "WEIGHTS",
    "Attempt",
    "Basis",
    "Call",
    "Case",
    "CaseType",
    "Episode",
    "Exchange",
    "Failure",
    "Feedback",
    "Finding",
    "Message",
    "Notice",
    "Outcome",
    "Reply",
    "Request",
    "Review",
    "Role",
    "Round",
    "Run",
    "RunStatus",
    "Spend",
    "Tally",
    "Tool",
    "ToolCall",
    "Turn",
    "Verdict",
]
