"""The difference between two rates on the same cases.

With one yes-or-no round a case this is McNemar's test and Tango's interval. With more, the counts of
cases that went each way become sums of differences, and the variance is scaled to match their size.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, erfc, sqrt
from statistics import NormalDist

from bickerbench._stats.intervals import CAUTION, Z95, Interval, leverage
from bickerbench._stats.scores import CaseKey, Sample
from bickerbench._stats.units import pooled

ALPHA = 0.05
POWER = 0.8


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """The first rate minus the second, over the cases that both have."""

    cases: int
    units: int  # fewer than the cases where those come in families
    first: float
    second: float
    higher: float  # the sum of the cases' differences above zero
    lower: float  # and the size of those below
    dispersion: float

    @property
    def value(self) -> float:
        return self.first - self.second

    @property
    def z(self) -> float:
        moved = self.higher + self.lower
        return (self.higher - self.lower) / sqrt(self.dispersion * moved) if moved > 1e-9 else 0.0

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return erfc(abs(self.z) / sqrt(2))

    @property
    def interval(self) -> Interval:
        """Every difference that the test would not reject. It holds zero just when `p_value` > 0.05."""
        return self._edge(-1.0), self._edge(1.0)

    def more_cases(self, alpha: float = ALPHA) -> int | None:
        """How many further cases would show a difference of this size four times in five."""
        if abs(self.z) < 1e-6 or self.units < self.cases:  # more of the same families may never show it
            return None
        needed = NormalDist().inv_cdf(1 - alpha / 2) + NormalDist().inv_cdf(POWER)
        more = max(1, ceil(self.cases * (needed / self.z) ** 2) - self.cases)
        step: int = 10 ** max(0, len(str(more)) - 2)  # it is a rough figure, so two digits will do
        return ceil(more / step) * step

    def _edge(self, outside: float) -> float:
        inside = self.value
        for _ in range(40):
            middle = (inside + outside) / 2
            if self.units * (self.value - middle) ** 2 > Z95**2 * self._variance_at(middle):
                outside = middle
            else:
                inside = middle
        return inside

    def _variance_at(self, true: float) -> float:
        """Of one case's difference, if the true difference were this."""
        higher, lower = self.higher / self.units, self.lower / self.units
        slope = (2 - higher + lower) * true - higher - lower
        likeliest_lower = (sqrt(max(0.0, slope**2 + 8 * lower * true * (1 - true))) - slope) / 4
        return self.dispersion * (2 * likeliest_lower + true * (1 - true))


def paired_difference(
    first: Sample, second: Sample, units: Mapping[CaseKey, CaseKey] | None = None, inflation: float = 1
) -> Difference | None:
    """None if they share no case. `units` says which cases are alike, and so count as one."""
    if units:
        both = [key for key in first if key in second]
        first, second = (pooled({key: one[key] for key in both}, units) for one in (first, second))
        found = paired_difference(first, second, inflation=inflation)
        return found and replace(found, cases=len(both))
    # Many cases end alike, so counting them first keeps a large run quick.
    endings = Counter(zip(first.values(), map(second.get, first), strict=True))
    shared = [(count, *one, *other) for (one, other), count in endings.items() if other]
    if not (cases := sum(row[0] for row in shared)):
        return None
    total_a, rounds_a, total_b, rounds_b = (sum(row[0] * row[n] for row in shared) for n in (1, 2, 3, 4))
    rate_a, rate_b = total_a / rounds_a, total_b / rounds_b
    scale_a, scale_b, gap = cases / rounds_a, cases / rounds_b, rate_a - rate_b
    higher = lower = squares = 0.0
    for count, weight_a, size_a, weight_b, size_b in shared:
        # A case counts by its rounds, as in ASR. With equal sizes this is its two rates' difference.
        miss_a, miss_b = (weight_a - rate_a * size_a) * scale_a, (weight_b - rate_b * size_b) * scale_b
        step = gap + miss_a - miss_b
        spread = gap + miss_a * leverage(size_a, rounds_a, cases) - miss_b * leverage(size_b, rounds_b, cases)
        squares += count * spread * spread
        if step > 0:
            higher += count * step
        else:
            lower -= count * step
    dispersion = inflation * (squares + CAUTION) / (higher + lower + CAUTION)
    return Difference(
        cases=cases,
        units=cases,
        first=rate_a,
        second=rate_b,
        higher=higher,
        lower=lower,
        dispersion=dispersion,
    )


def fewest_cases(alpha: float) -> int:
    """Below this many cases no difference is significant, even if every case goes the same way."""
    return ceil(NormalDist().inv_cdf(1 - alpha / 2) ** 2)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, corrected so that the chance of any false difference among them all stays at alpha."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(1.0, p_values[index] * (len(p_values) - place)))
    return adjusted
