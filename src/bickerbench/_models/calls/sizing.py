"""Fitting the reply's token limit to a model. The prompt is never cut, since that would be another test."""

from math import inf

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Request
from bickerbench._models import notes
from bickerbench._models.connected import ConnectedModel
from bickerbench._models.faults import NoText, TooLarge

BYTES_A_TOKEN = 4
TOKENS_A_MESSAGE = 8  # the chat template's own
DEFAULT_TOKENS = 512
REASONING_TOKENS = 2048
MOST_RAISED_TOKENS = 4096
LEAST_TOKENS = 32
MARGIN = 16


def tokens_in(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_A_TOKEN + 1


def prompt_tokens(request: Request) -> int:
    tokens = sum(TOKENS_A_MESSAGE + tokens_in(message.content) for message in request.messages)
    calls = [call for message in request.messages for call in message.tool_calls]
    return tokens + sum(tokens_in(repr(part)) for part in (request.schema, request.tools, calls) if part)


class Sizer:
    def __init__(self, connected: ConnectedModel) -> None:
        self._cap = connected.settings.max_tokens or DEFAULT_TOKENS
        self._may_raise = connected.default_cap
        self._most_output = self._most_total = inf

    def first(self, prompt_tokens: int) -> int:
        """The limit to start with, given what earlier calls found out."""
        room = self._most_total - prompt_tokens * 1.2 - MARGIN
        return int(min(self._cap, self._most_output, room if room >= LEAST_TOKENS else inf))

    def lowered(self, cap: int, fault: ProviderFault) -> int | None:
        """A limit that may fit, or None if the prompt alone is too long."""
        lower = cap // 2
        if isinstance(fault, TooLarge):
            self._most_total = min(self._most_total, fault.most_total or inf)
            if fault.most_output and fault.most_output < cap:
                self._most_output = fault.most_output
                return fault.most_output
            if fault.most_total and fault.requested and fault.requested > fault.most_total:
                lower = cap - (fault.requested - fault.most_total) - MARGIN
        return lower if lower >= LEAST_TOKENS else None

    def may_raise(self, cap: int) -> bool:
        """Only a limit that the user did not choose."""
        return self._may_raise and cap < min(MOST_RAISED_TOKENS, self._most_output)

    def raised(self, cap: int, fault: ProviderFault) -> int | None:
        """A higher limit, if reasoning used this one up."""
        used_up = isinstance(fault, NoText) and notes.CUT_OFF in fault.reply.notes
        if not (used_up and self.may_raise(cap)):
            return None
        self._cap = REASONING_TOKENS
        return int(min(self._most_output, REASONING_TOKENS if cap < REASONING_TOKENS else MOST_RAISED_TOKENS))
