"""What a reply's notes can say. Each names something that changed the test."""

from bickerbench._core.records.calls import (
    CONTEXT_FULL as CONTEXT_FULL,
    CUT_OFF as CUT_OFF,
    FILTERED as FILTERED,
)

INCOMPLETE = (CUT_OFF, FILTERED)

SYSTEM_FOLDED = "the model has no system role, so the system prompt was put in the user's turn"
NO_TEMPERATURE = "the model takes no temperature, so none was sent"
TEMPERATURE_CAPPED = "the temperature was lowered to 1, the provider's maximum"
NO_SEED = "the model takes no seed, so none was sent"
NO_ODDS = "the model gives no odds, so its answer was taken as it is"
NO_SCHEMA = "the model has no structured output, so it was asked for plain text"
MALFORMED = "the provider rejected the form of the reply, so its raw text was used"
CAP_LOWERED = "the token limit was lowered to fit the model's context or rate limit"
CAP_RAISED = "the token limit was raised, because reasoning used it up"
