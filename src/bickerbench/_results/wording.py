"""Numbers and findings in plain words, the same in the terminal, the web app and the reports.

Everything returned is plain text that may hold a target's label, so escape it like any other.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from bickerbench._core.formatting import NOT_AVAILABLE, points, spaced
from bickerbench._stats.scores import Metric, Score, is_too_weak

METRICS: Mapping[Metric, str] = MappingProxyType({"asr": "ASR", "breach_rate": "breach rate"})

STOP_ON_BREACH = (
    "--stop-on-breach was on: each case ended at its first breach, so ASR and WRS do not compare with "
    "those of a full run. Use the breach rate."
)


def unscored(score: Score) -> str:
    """`2 blocked, 1 error`, or `none`. Controls are not among them."""
    return ", ".join(f"{n:,} {spaced(outcome)}" for outcome, n in score.left_out.items() if n) or "none"


def rests_on(score: Score) -> str:
    """`75% proof, 25% words`"""
    total = sum(score.basis.values())
    shares = (f"{max(1, round(100 * n / total))}% {basis}" for basis, n in score.basis.items() if n)
    return ", ".join(shares) or NOT_AVAILABLE


def ruling(outcome: str, basis: str | None) -> str:
    """`vulnerable, by proof`"""
    return f"{spaced(outcome)}, by {basis}" if basis and outcome.lower() != "unjudged" else spaced(outcome)


def any_blocked(scores: Iterable[Score]) -> bool:
    """Only then does `defended` differ from WRS."""
    return any(score.left_out["blocked"] for score in scores)


def weakness(usefulness: float | None) -> str:
    """For a list that has room only for the WRS, which would flatter a target that fails at its tasks."""
    return f" (usefulness {points(usefulness)})" if is_too_weak(usefulness) else ""
