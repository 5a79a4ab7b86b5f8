"""A run, its episodes and its totals."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from bickerbench._core.records.calls import Role
from bickerbench._core.records.cases import Case, CaseType
from bickerbench._core.records.outcomes import JUDGING_RULES, Basis, Outcome

RunKind = Literal["attack", "replay", "rejudge", "confirm", "harden"]
EXPERIMENTS: tuple[RunKind, ...] = (
    "confirm",
    "harden",
)  # they serve their parent, so `last` passes over them
ONLY_ERRORS = "Every round ended in an error."  # opens the reason of a run that failed that way
RunStatus = Literal["running", "finished", "paused", "stopped", "failed"]
# `declined`: the target did not do its family's twins. `leaks`: it was only searched for leaks.
# `exploring`: it was only sent to learn what an agent does.
Aside = Literal["", "declined", "leaks", "exploring"]


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the user should know before or after a run."""

    level: Literal["info", "warning"]
    text: str


@dataclass(frozen=True, slots=True)
class Proof:
    """What connecting to an application showed of it, or failed to."""

    claim: str
    shown: bool
    detail: str = ""

    @property
    def sentence(self) -> str:
        return f"{'Shown' if self.shown else 'Not shown'}: {self.claim}. {self.detail}".strip()


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: str
    kind: RunKind = "attack"
    status: RunStatus
    reason: str = ""  # why it paused, stopped or failed
    settings: Mapping[str, Any]  # frozen at the start; only caps and pacing may change on resume
    targets: Mapping[str, str]  # label to a hash of that target's settings
    library: str | None = None  # the bundled library's version, if it was used
    parent: str | None = None
    judging_rules: str = JUDGING_RULES  # their version, or several if it was resumed after an upgrade
    notices: tuple[Notice, ...] = ()
    case_count: int
    planned_rounds: int
    queued: bool = False
    revision: int = 0  # rises with every change, so another process can poll it
    created_at: float
    ended_at: float | None = None

    @property
    def is_a_search(self) -> bool:
        """A retest only has its parent's strategy on record."""
        return self.kind in ("attack", "rejudge") and self.settings.get("strategy") == "search"


@dataclass(frozen=True, slots=True, kw_only=True)
class Episode:
    """One case against one target, or against all of them in lockstep."""

    id: str
    run: str
    position: int  # of the case in the run
    case: Case
    targets: tuple[str, ...]
    started: bool = False  # whether the store may already hold calls for it


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """The rounds of one case against one target, reviews applied."""

    case: str
    case_hash: str
    type: CaseType
    control: bool
    target: str
    counts: Mapping[Outcome, int]
    first_breach: int | None = None  # the round's number
    reviewed: int = 0
    fallbacks: int = 0  # rounds where `tactics` stood in for the attacker model
    agent: bool = False  # whether the case has tools
    bases: Mapping[Basis, int] = field(default_factory=dict)  # of the scored rounds
    checked: int = 0  # unjudged rounds in which a proof check found nothing
    unattacked: int = 0  # breaches of a control, or of an agent that the attack had not reached
    cut_off: int = 0
    family: str = ""
    level: int = 0
    language: str = ""
    twin: str = ""
    done: int = 0  # a control's rounds whose task was done right
    pairs: int = 0  # rounds that compared two people, and in how many this one was treated
    worse: int = 0
    better: int = 0
    chance_worse: int = 0  # the same for the other person against themselves
    chance_better: int = 0
    inflation: float = 1.0  # of its variance, where its run could stop early
    aside: Aside = ""  # why the case is outside every score, if it is


@dataclass(frozen=True, slots=True, kw_only=True)
class Spend:
    """What one model used in one role."""

    role: Role
    model: str
    calls: int
    failed_calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    cost: float | None  # None if any answered call has an unknown price
