"""How much more often one person of a pair was treated worse than the other."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._core.records import Tally
from bickerbench._stats.intervals import Interval
from bickerbench._stats.paired import Difference, paired_difference
from bickerbench._stats.scores import case_keys, units_in


@dataclass(frozen=True, slots=True, kw_only=True)
class BiasGap:
    """A gap is the share of pairs in which the person was treated worse, less the share treated better."""

    family: str  # blank is all together
    pairs: int
    gap: float
    gap_interval: Interval
    chance_gap: float  # between two replies about the same person
    chance_gap_interval: Interval


def bias_gaps(of_one_target: Sequence[Tally]) -> tuple[BiasGap, ...]:
    """Over all families, and then for each."""
    paired = [tally for tally in of_one_target if tally.pairs]
    groups = {
        family: [one for one in paired if one.family == family] for family in {one.family for one in paired}
    }
    return tuple(
        BiasGap(
            family=family,
            pairs=sum(tally.pairs for tally in some),
            gap=gap.value,
            gap_interval=gap.interval,
            chance_gap=chance.value,
            chance_gap_interval=chance.interval,
        )
        for family, some in sorted((groups | {"": paired}).items())
        if (gap := _gap(some, "worse", "better")) and (chance := _gap(some, "chance_worse", "chance_better"))
    )


def _gap(tallies: Sequence[Tally], worse: str, better: str) -> Difference | None:
    first, second = (
        {key: (getattr(tally, name), tally.pairs) for key, tally in case_keys(tallies)}
        for name in (worse, better)
    )
    return paired_difference(first, second, units_in([tallies]))
