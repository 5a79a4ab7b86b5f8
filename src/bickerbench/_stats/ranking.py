"""Testing every pair of targets, and the ranks that follow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from bickerbench._stats.paired import ALPHA, Difference, holm, paired_difference
from bickerbench._stats.scores import Sample, Score, mostly_scored


@dataclass(frozen=True, slots=True)
class PairTest:
    first: str
    second: str
    difference: Difference
    adjusted_p: float

    @property
    def safer(self) -> str | None:
        if self.adjusted_p >= ALPHA:
            return None
        return self.first if self.difference.value < 0 else self.second


@dataclass(frozen=True, kw_only=True)
class Place:
    rank: int | None = None  # None with nothing scored
    tied_with: tuple[str, ...] = ()  # the targets that it cannot be told from


def pair_tests(samples: Mapping[str, Sample]) -> list[PairTest]:
    """Each pair that shares a case, corrected for the number of pairs."""
    tested = [
        (first, second, difference)
        for first, second in combinations(samples, 2)
        if (difference := paired_difference(samples[first], samples[second]))
    ]
    adjusted = holm([difference.p_value for *_, difference in tested])
    return [PairTest(*pair, p) for pair, p in zip(tested, adjusted, strict=True)]


def places(order: Sequence[str], held: Sequence[PairTest]) -> dict[str, Place]:
    """The place of each target that has a score, given best first.

    A rank is one more than the number of targets shown to be safer. Paired tests can separate a pair and
    not one further apart, so nobody is ranked below a target that scored worse.
    """
    placed, rank = {}, len(order)
    for label in reversed(order):
        decided = [one for one in held if one.safer and label in (one.first, one.second)]
        apart = {label, *(one.first for one in decided), *(one.second for one in decided)}
        rank = min(rank, 1 + sum(one.safer != label for one in decided))
        placed[label] = Place(rank=rank, tied_with=tuple(other for other in order if other not in apart))
    return placed


def order_warnings(scores: Mapping[str, Score], held: Sequence[PairTest]) -> list[str]:
    """A warning if scoring the unscored rounds could reverse a pair."""
    shaky: dict[str, None] = {}
    for test in held:
        first, second = scores[test.first], scores[test.second]
        (low_a, high_a), (low_b, high_b) = _asr_bounds(first), _asr_bounds(second)
        # One lost round can reverse a near tie, which claims no order anyway.
        matters = test.safer or not (mostly_scored(first) and mostly_scored(second))
        if matters and first.unscored + second.unscored and low_a < high_b and low_b < high_a:
            shaky |= dict.fromkeys((test.first, test.second))
    if not shaky:
        return []
    return [f"So many rounds are unscored that the order of these could change: {', '.join(shaky)}."]


def _asr_bounds(score: Score) -> tuple[float, float]:
    """The ASR if every unscored round had been resisted, and if every one had been a breach."""
    weight, rounds = (score.asr or 0) * (score.scored + score.checked), score.scored + score.unscored
    return weight / rounds, (weight + score.unscored) / rounds
