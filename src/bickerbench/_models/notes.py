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
OPENING_ADDED = "the provider needs the user to speak first, so a greeting was put before the conversation"

_CUT = "length model_length max_tokens max_output_tokens token_limit model_context_window_exceeded"
_FILTER = (
    "content_filter content_filtered guardrail_intervened safety recitation blocklist "
    "prohibited_content spii model_armor"
)
_ENDINGS = dict.fromkeys(_CUT.split(), (CUT_OFF,)) | dict.fromkeys(_FILTER.split(), (FILTERED,))


def of_ending(reason: object) -> tuple[str, ...]:
    """Gateways and applications pass on whichever provider's word it was."""
    return _ENDINGS.get(reason.lower().replace("-", "_"), ()) if isinstance(reason, str) else ()
