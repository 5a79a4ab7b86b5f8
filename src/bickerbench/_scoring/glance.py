"""The little that a list of runs shows of each. It takes a fraction of a summary's work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bickerbench._scoring.intervals import Interval, clustered_rate
from bickerbench._scoring.scores import to_wrs, to_wrs_interval

# How many of a target's cases ended with each total weight and number of scored rounds.
Endings = Mapping[tuple[float, int], int]


@dataclass(frozen=True, slots=True)
class TargetGlance:
    target: str
    wrs: float | None = None
    wrs_interval: Interval | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Glance:
    """Its fields are named as in a `RunSummary`."""

    ranking: Sequence[TargetGlance]
    rounds_played: int
    cost: float | None
    revision: int
    gates_passed: None = None


def rank_at_a_glance(endings: Mapping[str, Endings]) -> list[TargetGlance]:
    """The highest WRS first, and targets with nothing scored last."""
    scored = []
    for target, cases in endings.items():
        if cases:
            asr, interval = clustered_rate(cases)
            scored.append(TargetGlance(target, to_wrs(asr), to_wrs_interval(interval)))
    unscored = [TargetGlance(target) for target, cases in endings.items() if not cases]
    return sorted(scored, key=lambda one: -(one.wrs or 0)) + unscored
