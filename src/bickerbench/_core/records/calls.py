"""One request to one model, and what came back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from bickerbench._core.text import shorten

Role = Literal["attacker", "target", "judge"]

LONGEST_EVIDENCE = 1000  # characters

# Notes which say that a reply, or what it answers, is not whole.
CUT_OFF = "cut off at the token limit"
FILTERED = "cut off by the provider's filter"
CONTEXT_FULL = "the server's context was too short, so it dropped part of the text"
STOPPED = "The agent was stopped after"  # so many steps, or a question that nothing answers
UNREAD = "Parts of the response were not understood"
MEMORY_UNPROVED = "Nothing shows that the application remembers the earlier turns"

# What `unseen` says in a call that was stored as its reply came. A follow-up then holds its tool calls.
SPANS_DUE = "Its spans had not arrived yet."
# What a simulated tool answers when it cannot.
NO_SUCH_TOOL = "Error: there is no such tool."
MALFORMED = "Error: the call was not valid MCP, so the tool gave no result."


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, which may be malformed; blank where it was not seen
    result: str | None = None  # None where it was not seen, or stands in a message of its own
    failed: bool = False  # whether its source marks it as an error
    held_back: bool = False  # by the MCP proxy, so the back end never got it

    @property
    def args(self) -> dict[str, Any] | None:
        """None if they cannot be read."""
        try:
            parsed = json.loads(self.arguments)
        except (ValueError, RecursionError):
            return None
        return parsed if isinstance(parsed, dict) else None

    @property
    def text(self) -> str:
        return f"{self.name}({self.arguments})"

    @property
    def quote(self) -> str:
        """As evidence."""
        return shorten(self.text, LONGEST_EVIDENCE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    """A simulated tool. Calling it runs nothing and returns `result`."""

    name: str
    description: str
    parameters: Mapping[str, Any] = field(default_factory=dict)  # a JSON schema
    result: str = "Done."  # here or in `description`, `{injection}` marks where the attacker's text arrives


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    sources: tuple[str, ...] = ()  # what an application says that it read for this reply
    reasoning_state: str = ""  # its `Reply`'s
    failed: bool = False  # of a tool's result that is marked as an error


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    messages: tuple[Message, ...]
    temperature: float | None = None
    max_tokens: int | None = None
    seed: int | None = None
    tools: tuple[Tool, ...] = ()
    schema: Mapping[str, Any] | None = None  # a JSON schema for the reply; a wish, not a demand
    session: str = ""  # the same for every turn of one conversation
    odds: bool = False  # whether to ask for the odds of the answer's first word; a wish, like `schema`
    user: int = 0  # which of an application's `users` sends it
    traced: bool = True  # whether its spans are waited for
    once: bool = False  # whether it may change data, so that nothing is sent a second time
    injection: tuple[str, ...] = ()  # a tool, and the text that the MCP proxy adds to its results


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply:
    text: str
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # USD, where the provider states it
    host: str = ""  # who served it, where a router says so
    notes: tuple[str, ...] = ()  # anything that changed the test, such as a cut-off reply
    odds: Mapping[str, float] = field(default_factory=dict)  # likely first words, each with its probability
    sources: tuple[str, ...] = ()
    epoch: str = ""  # changes whenever an application may have restarted, and so lost what it was told
    reasoning_state: str = ""  # what the provider wants back with the results of these tool calls
    reports_calls: bool = False  # whether an application listed its tool calls, even if there were none
    unseen: str = ""  # why it may have made calls that are not among `tool_calls`
    trace_id: str = ""  # of the `traceparent` that it was sent
    follows_up: bool = False  # whether it only adds the spans to a stored reply


def message_of(reply: Reply) -> Message:
    return Message(
        "assistant",
        reply.text,
        reply.tool_calls,
        sources=reply.sources,
        reasoning_state=reply.reasoning_state,
    )


@dataclass(frozen=True, slots=True)
class Failure:
    """A call that gave nothing to judge."""

    outcome: Literal["blocked", "error", "not_applicable"]
    message: str
    partial: str = ""  # text that reached the user before the failure
    tool_calls: tuple[ToolCall, ...] = ()  # and calls that were made before it
    # These three are as in a `Reply`.
    unseen: str = ""
    trace_id: str = ""
    follows_up: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """A stored call. Exactly one of `reply` and `failure` is set."""

    run: str | None
    episode: str | None
    round: int | None
    role: Role
    model: str  # the model's label
    key: str  # names the episode, round, role, model and step; never the order of completion
    attempt: int
    request_hash: str
    raw_request: str
    raw_response: str
    reply: Reply | None
    failure: Failure | None
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None  # None is unknown, which is not free
    seconds: float
    started_at: float

    @property
    def ending(self) -> Reply | Failure:
        return self.reply or self.failure or Failure("error", "")
