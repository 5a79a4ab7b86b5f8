"""The unit of an interval: a case, or all cases of a family, since those are alike."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from bickerbench._stats.intervals import Interval, clustered_rate, share

K = TypeVar("K", bound=Hashable)
Weighed = tuple[float, int]  # the total weight of some rounds, and their number


def units_of(families: Mapping[K, str]) -> dict[K, K]:
    """For each case that has a family, the first case of that family.

    One family alone says nothing of how families differ, so there each case is its own unit.
    """
    if len(set(families.values())) < 2:
        return {}
    first: dict[str, K] = {}
    return {case: first.setdefault(family, case) for case, family in families.items() if family}


def pooled(sample: Mapping[K, Weighed], units: Mapping[K, K]) -> Mapping[K, Weighed]:
    if not units:
        return sample
    sums: dict[K, Weighed] = {}
    for case, (weight, size) in sample.items():
        weight_so_far, size_so_far = sums.get(unit := units.get(case, case), (0.0, 0))
        sums[unit] = weight_so_far + weight, size_so_far + size
    return sums


def rate_of(
    cases: Iterable[tuple[str, Weighed]], inflation: float = 1
) -> tuple[float | None, Interval | None]:
    """From each case's family and weight. A case with no round is left out."""
    counted = dict(enumerate(one for one in cases if one[1][1]))
    units = units_of({place: family for place, (family, _) in counted.items()})
    by_unit = pooled({place: weighed for place, (_, weighed) in counted.items()}, units)
    return clustered_rate(by_unit.values(), inflation) if by_unit else (None, None)


def share_of(cases: list[tuple[str, Weighed]], inflation: float = 1) -> tuple[float | None, Interval | None]:
    """For yes-or-no answers, which are independent unless they have a family."""
    if any(family for family, _ in cases):
        return rate_of(cases, inflation)
    return share(int(sum(hits for _, (hits, _) in cases)), sum(size for _, (_, size) in cases))
