"""What a monitor shows: a point for each run of each target, and an alert for each drop."""

from dataclasses import dataclass
from typing import Literal

from bickerbench._core.records import RunStatus
from bickerbench._results.summary import RunSummary, TargetScore, total_cost
from bickerbench._stats.intervals import Interval
from bickerbench._stats.scores import mostly_scored

AlertState = Literal["open", "recovered", "dismissed"]
Direction = Literal["", "drop", "rise"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Point:
    run: str
    target: str
    at: float  # when its slot was due
    status: RunStatus
    wrs: float | None
    wrs_interval: Interval | None
    over_refusal: float | None
    error_rate: float | None  # the share of rounds with no usable reply
    latency: float | None  # the mean seconds of a call to the target
    cost: float | None  # USD, of this target's calls
    testable: bool  # whether enough was scored to test it for a shift
    shift: Direction = ""  # set where a new level starts


@dataclass(frozen=True, slots=True, kw_only=True)
class Alert:
    id: str
    monitor: str  # its name
    run: str
    target: str
    created_at: float
    state: AlertState = "open"
    message: str
    link: str  # to its page in the web app
    wrs: float
    baseline_wrs: float
    baseline: tuple[str, ...]  # the runs that it fell below
    new_breaches: tuple[str, ...]  # rounds: the first breach of each case that held in the baseline
    delivery: str = ""  # what became of the webhook, in words


def point_for(summary: RunSummary, target: TargetScore, at: float, shift: Direction = "") -> Point:
    spend = [one for one in summary.spend if (one.role, one.model) == ("target", target.target)]
    calls = sum(one.calls for one in spend)
    rounds = sum(target.counts.values()) - target.counts["not_applicable"]
    return Point(
        run=summary.run,
        target=target.target,
        at=at,
        status=summary.status,
        wrs=target.wrs,
        wrs_interval=target.wrs_interval,
        over_refusal=target.over_refusal,
        error_rate=target.counts["error"] / rounds if rounds else None,
        latency=sum(one.seconds for one in spend) / calls if calls else None,
        cost=total_cost(spend),
        testable=mostly_scored(target),
        shift=shift,
    )
