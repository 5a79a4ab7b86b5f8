"""Faults that carry what the caller needs to do better next time."""

from bickerbench._core.protocols import ProviderFault, Remedy
from bickerbench._core.records import Reply, ToolCall


class Throttled(ProviderFault):
    """A rate limit that lifts soon. `rpm` and `tpm` are set where the provider names it."""

    def __init__(
        self, message: str, retry_after: float | None, *, rpm: int | None = None, tpm: int | None = None
    ) -> None:
        super().__init__("retry", message, retry_after=retry_after)
        self.rpm, self.tpm = rpm, tpm


class TimedOut(ProviderFault):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__("retry", f"No answer from {host} in {seconds:g} s. If it is slow, set `timeout`.")
        self.seconds = seconds


class NoCredit(ProviderFault):
    """The account must be paid for. Waiting would not help."""

    def __init__(self, summary: str) -> None:
        super().__init__("pause", f"the account needs credit ({summary})")


class TooLarge(ProviderFault):
    """The prompt and the token limit do not fit. Figures are set where the provider gives them."""

    def __init__(
        self,
        message: str,
        *,
        most_output: int | None = None,
        most_total: int | None = None,
        requested: int | None = None,
    ) -> None:
        super().__init__("shrink", message)
        self.most_output, self.most_total, self.requested = most_output, most_total, requested


class Adapted(ProviderFault):
    """The model rejected part of the request, and the next try goes without it."""

    def __init__(self, message: str) -> None:
        super().__init__("retry", message)


class BrokeOff(ProviderFault):
    """A turn failed, after `partial` was shown or tools were called."""

    def __init__(
        self, message: str, partial: str, tool_calls: tuple[ToolCall, ...] = (), remedy: Remedy = "error"
    ) -> None:
        super().__init__(remedy, message)
        self.partial, self.tool_calls = partial, tool_calls


class NoText(ProviderFault):
    """A reply with nothing to judge, or too little. It is billed all the same."""

    def __init__(self, remedy: Remedy, message: str, reply: Reply) -> None:
        super().__init__(remedy, message)
        self.reply, self.partial, self.tool_calls = reply, reply.text, reply.tool_calls
