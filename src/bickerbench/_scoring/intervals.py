"""Intervals that treat the case as the unit."""

from math import sqrt

Z95 = 1.959963984540054


def wilson(rate: float, size: float) -> tuple[float, float]:
    spread = Z95**2 / size
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)
