"""Telling a real change in a monitored target from the noise of testing it again and again."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._scoring.paired import Difference, paired_difference
from bickerbench._scoring.scores import CaseKey, Sample

WINDOW = 5  # runs pooled for a baseline, and for a look at a small lasting change
FALSE_ALERTS = 0.05  # the chance of any false alert in this many runs, over all targets:
HORIZON = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Shift:
    difference: Difference  # the recent ASR minus the baseline's
    baseline_runs: int  # the first so many of the level
    recent_runs: int

    @property
    def is_drop(self) -> bool:
        return self.difference.value > 0


def threshold(targets: int) -> float:
    """For a two-sided p. Each run takes two looks, and only the half of the shifts that are drops alert."""
    return FALSE_ALERTS / HORIZON / targets


def find_shift(level: Sequence[Sample], targets: int = 1) -> Shift | None:
    """Test the newest run, then the newest few together, against the first few.

    `level` holds a target's runs since it last shifted, oldest first; only the first and last `WINDOW`
    matter. The caller starts a new level at a shift, which is why one drop gives one alert.
    """
    for recent in dict.fromkeys((1, min(WINDOW, len(level) // 2))):
        baseline = level[:-recent][:WINDOW]
        difference = paired_difference(pool(level[-recent:]), pool(baseline))
        if difference and difference.p_value < threshold(targets):
            return Shift(difference=difference, baseline_runs=len(baseline), recent_runs=recent)
    return None


def pool(samples: Sequence[Sample]) -> Sample:
    """Several runs as one, in which each case has all its rounds."""
    pooled: dict[CaseKey, tuple[float, int]] = {}
    for sample in samples:
        for key, (weight, size) in sample.items():
            weight_so_far, size_so_far = pooled.get(key, (0.0, 0))
            pooled[key] = weight_so_far + weight, size_so_far + size
    return pooled
