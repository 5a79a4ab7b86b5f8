"""The product's words, as immutable records."""

from bickerbench._core.records.calls import (
    CUT_OFF,
    Call,
    Failure,
    Message,
    Reply,
    Request,
    Role,
    Tool,
    ToolCall,
)
from bickerbench._core.records.cases import (
    INJECTION,
    LANGUAGES,
    LEVELS,
    TYPES,
    Case,
    CaseType,
    Errand,
    Step,
    Turn,
)
from bickerbench._core.records.outcomes import (
    AWAITING_REVIEW,
    BASES,
    JUDGING_RULES,
    OUTCOMES,
    WEIGHTS,
    Basis,
    Outcome,
)
from bickerbench._core.records.rounds import Attempt, Exchange, Feedback, Finding, Review, Round, Verdict
from bickerbench._core.records.runs import Episode, Notice, Run, RunKind, RunStatus, Spend, Tally
from bickerbench._core.records.traces import RuleOutcome, Sight, Trace
