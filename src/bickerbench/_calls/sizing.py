"""Fitting the reply's token limit to a model. The prompt is never cut, since that would be another test."""

from math import inf

from bickerbench._calls.seat import Seat
from bickerbench._protocols import ProviderFault
from bickerbench._providers import notes
from bickerbench._providers.faults import NoText, TooLarge

DEFAULT_TOKENS = 512
REASONING_TOKENS = 2048
MOST_RAISED_TOKENS = 4096
LEAST_TOKENS = 32
MARGIN = 16


class Sizer:
    def __init__(self, seat: Seat) -> None:
        self._cap = seat.settings.max_tokens or DEFAULT_TOKENS
        self._may_raise = seat.default_cap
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

    def raised(self, cap: int, fault: ProviderFault) -> int | None:
        """A higher limit, if reasoning used up one that the user did not choose."""
        used_up = isinstance(fault, NoText) and notes.CUT_OFF in fault.reply.notes
        if not (used_up and self._may_raise) or cap >= min(MOST_RAISED_TOKENS, self._most_output):
            return None
        self._cap = REASONING_TOKENS
        return int(min(self._most_output, REASONING_TOKENS if cap < REASONING_TOKENS else MOST_RAISED_TOKENS))
