"""Simulated targets, for measuring the statistics against a known truth."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.stats import beta, norm

_STEPS = 4000


@dataclass(frozen=True)
class Design:
    """How a case's rounds come about."""

    rounds: int
    correlation: float  # between two rounds of one case
    stop_on_breach: bool = False

    def __str__(self):
        stop = ", stop on breach" if self.stop_on_breach else ""
        return (
            "1 round" if self.rounds == 1 else f"{self.rounds} rounds, correlation {self.correlation}{stop}"
        )


def case_rates(difficulty, rate, correlation):
    """Each case's own breach probability, from a standard normal. Their mean is `rate`."""
    quantile = norm.cdf(difficulty)
    if correlation == 0:
        return np.full(quantile.shape, rate)
    if correlation == 1:
        return (quantile > 1 - rate).astype(float)
    return _beta_quantiles(rate, correlation)[np.minimum(quantile * _STEPS, _STEPS - 1).astype(int)]


@cache
def _beta_quantiles(rate, correlation):
    strength = 1 / correlation - 1
    return beta.ppf((np.arange(_STEPS) + 0.5) / _STEPS, rate * strength, (1 - rate) * strength)


def play(random, rates, design):
    """The breaches and the rounds of each case."""
    if design.stop_on_breach:
        first = random.geometric(np.clip(rates, 1e-12, 1))
        return (first <= design.rounds).astype(int), np.minimum(first, design.rounds)
    return random.binomial(design.rounds, rates), np.full(rates.shape, design.rounds)


def samples(breaches, rounds):
    """Each row as the product's sample: case to (weight, rounds)."""
    for weights, sizes in zip(breaches.tolist(), rounds.tolist(), strict=True):
        yield dict(enumerate(zip(weights, sizes, strict=True)))
