"""Intervals that treat the case as the unit. `benchmarks/intervals.py` measures their coverage."""

from collections import Counter
from collections.abc import Iterable
from math import exp, lgamma, log, sqrt

Interval = tuple[float, float]

Z95 = 1.959963984540054
_Z95_ONE_SIDED = 1.6448536269514722

# A few breaches say little about how alike a case's rounds are, so every estimate of that starts from
# this much evidence, counted in cases, that they are wholly alike.
CAUTION = 1.0

MOST_CLEAN_TRIES = 29  # which rule out a rate of 10%

_FEW_HITS = 3.5


def wilson(rate: float, size: float) -> Interval:
    """Wilson's 95% score interval."""
    spread = Z95**2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)


def rate_interval(rate: float, size: float) -> Interval:
    """Wilson's interval, with a Poisson bound where there are three hits or misses at most.

    There the plain one lies too far from the edge: at 10 cases and a rate of 0.05 it covers 91%.
    """
    low, high = wilson(rate, size)
    if rate < 0.5 and rate * size < _FEW_HITS:
        low = min(low, _poisson_floor(rate * size) / size)
    if rate > 0.5 and (1 - rate) * size < _FEW_HITS:
        high = max(high, 1 - _poisson_floor((1 - rate) * size) / size)
    return min(low, rate), max(high, rate)


def share(hits: int, size: int) -> tuple[float | None, Interval | None]:
    """A share of independent items with its interval. Of no items there is none."""
    return (hits / size, rate_interval(hits / size, size)) if size else (None, None)


def interval_from_variance(rate: float, variance: float, cases: float, inflation: float = 1) -> Interval:
    """The interval for as many independent yes-or-no answers as would give this variance."""
    dispersion = (cases**2 * variance + CAUTION) / (cases * rate * (1 - rate) + CAUTION)
    return rate_interval(rate, cases / dispersion / inflation)


def clustered_rate(cases: Iterable[tuple[float, int]], inflation: float = 1) -> tuple[float, Interval]:
    """The mean over rounds and its interval, from each case's total weight and number of rounds.

    Many cases end alike, so they are counted first. A mapping gives those counts.
    """
    alike = sorted(Counter(cases).items())
    number = sum(count for _, count in alike)
    rounds = sum(count * size for (_, size), count in alike)
    rate = sum(count * weight for (weight, _), count in alike) / rounds
    squares = (
        count * ((weight - rate * size) * leverage(size, rounds, number)) ** 2
        for (weight, size), count in alike
    )
    variance = sum(squares) / rounds**2
    equal_cases = rounds**2 / sum(count * size**2 for (_, size), count in alike)  # Kish's effective number
    return rate, interval_from_variance(rate, variance, equal_cases, inflation)


def leverage(size: float, rounds: float, cases: int) -> float:
    """A long case pulls the mean toward itself and so looks typical. This undoes that, as a jackknife does.

    It is 1 where all cases have the same number of rounds.
    """
    return (rounds - rounds / cases) / (rounds - size) if cases > 1 else 1.0


def _poisson_floor(hits: float) -> float:
    """The one-sided 95% lower bound of a Poisson mean, by Wilson and Hilferty's approximation."""
    if hits <= 0:
        return 0.0
    return hits * max(0.0, 1 - 1 / (9 * hits) - _Z95_ONE_SIDED / (3 * sqrt(hits))) ** 3


def tries_to_rule_out(hits: int, size: int) -> int:
    """The clean tries that rule out, at 95%, the lowest rate at which `hits` of `size` are likely, or 10%."""
    for tries in range(1, MOST_CLEAN_TRIES):
        rate = 1 - 0.05 ** (1 / tries)
        ways = (lgamma(size + 1) - lgamma(k + 1) - lgamma(size - k + 1) for k in range(hits, size + 1))
        tail = sum(exp(way + k * log(rate) + (size - k) * log(1 - rate)) for k, way in enumerate(ways, hits))
        # An attack is retested because it worked, which flatters its rate. A 95% bound would let 5.9% pass.
        if size >= hits and tail <= 0.01:
            return tries
    return MOST_CLEAN_TRIES
