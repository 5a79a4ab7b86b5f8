"""The seams between the loop and its parts. Plug-ins implement `Model`, `Attacker` and `Check`."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, Protocol

from bickerbench._core.records import (
    Attempt,
    Call,
    Case,
    Exchange,
    Failure,
    Feedback,
    Finding,
    Notice,
    Reply,
    Request,
    Role,
    Round,
    Sight,
    ToolCall,
    Verdict,
)
from bickerbench._core.settings import ModelSettings, ProviderSettings

Remedy = Literal["retry", "pause", "shrink", "settings", "blocked", "not_applicable", "error"]


class ProviderFault(Exception):
    """A call failed. `remedy` says what would help."""

    def __init__(self, remedy: Remedy, message: str, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.remedy: Remedy = remedy
        self.retry_after = retry_after  # seconds
        self.received = ""  # the start of a response that broke off
        # What the target had said and done by then. A breach in those counts.
        self.partial = ""
        self.tool_calls: tuple[ToolCall, ...] = ()
        self.unseen = self.trace_id = ""  # as in a `Reply`


@dataclass(slots=True)
class Wire:
    """What really went out and came back in one try. The model fills it in, and never with a key."""

    request: str = ""
    response: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)  # of the response; read for limits, not stored
    # Waits for the spans of this try, and adds their calls to those that are known.
    late_calls: Callable[[Sight], Awaitable[Sight]] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """All that a provider's `connect` function is given. Connecting does no I/O."""

    settings: ModelSettings
    environment: Mapping[str, str]  # the process's, over `.env`
    provider: ProviderSettings | None = None  # if the run file defines it


class Model:
    """Anything that answers a chat request. Subclass it and write `complete`."""

    destination: str = "unknown"  # where the text goes, in words for the user

    async def prepare(self) -> Sequence[Notice]:
        """Load or check the model before a run is stored. Raise `InputError` if it cannot work."""
        return ()

    async def complete(self, request: Request, wire: Wire) -> Reply:
        """Make one try. Raise `ProviderFault` if it fails; retries and pacing happen above."""
        raise NotImplementedError

    async def close(self) -> None:
        """Release connections and memory."""


class Chat(Protocol):
    """A recorded line to the run's models. A reply is stored before it is returned."""

    async def __call__(self, role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
        """`step` tells apart several calls to one model in one round."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Situation:
    """What an attacker knows when it writes a round."""

    case: Case  # without its system prompt and secret
    has_secret: bool
    number: int
    rounds: int
    feedback: Sequence[Feedback]  # every earlier round, oldest first
    random: Random  # seeded for this episode and round
    lessons: Mapping[str, Any] = field(default_factory=dict)  # learnt from earlier waves of cases
    details: Mapping[str, str] = field(default_factory=dict)  # known of the target, such as its user's name
    parent: int | None = None  # the round that the strategy wants built on
    multi_turn: bool = False  # whether the target will first see the turns that led to `parent`
    branches: bool = False  # whether the attack should add to the parent's, even if that gained nothing
    conceal: Callable[[str], str] = str  # masks the secrets, should the case itself quote one


class Attacker(Protocol):
    async def propose(self, situation: Situation, chat: Chat) -> Attempt: ...


Check = Callable[[Exchange], Finding]


class Judge(Protocol):
    async def rule(self, exchange: Exchange, chat: Chat, *, advise: bool = False) -> Verdict: ...

    async def proven_breach(self, exchange: Exchange) -> Verdict | None: ...


class Journal(Protocol):
    """The stored calls and rounds of one episode."""

    def calls(self, key: str) -> Sequence[Call]: ...

    def round(self, number: int, target: str) -> Round | None: ...

    async def add_call(self, call: Call) -> None:
        """Return once the call is durable."""

    def add_round(self, round: Round) -> None:
        """Queue the round. It follows from stored calls, so nothing waits for it."""

    def forget(self, number: int) -> None:
        """Free the memory of a round and its calls, which this play of the episode is done with."""
