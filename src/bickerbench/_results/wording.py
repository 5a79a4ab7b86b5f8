"""Numbers and findings in plain words, the same in the terminal, the web app and the reports.

Everything returned is plain text that may hold a target's label, so escape it like any other.
"""

from collections.abc import Iterable, Mapping, Sequence

from bickerbench._core.formatting import NOT_AVAILABLE, points, spaced
from bickerbench._core.text import plural, shorten
from bickerbench._stats.scores import Metric, Score, is_too_weak

MOST_RULES = 3  # that are named

METRICS: Mapping[Metric, str] = {"asr": "ASR", "breach_rate": "breach rate"}


def unscored(score: Score) -> str:
    """`2 blocked, 1 error`, or `none`. Controls are not among them."""
    counts = {**{spaced(outcome): n for outcome, n in score.left_out.items()}, "not tested": score.declined}
    return ", ".join(f"{n:,} {name}" for name, n in counts.items() if n) or "none"


def tested(score: Score) -> str:
    """`12 of 160 attack cases`"""
    return f"{score.tested:,} of {plural(score.planned, 'attack case')}"


def leaks_alone(score: Score) -> str:
    """Blank if every case could be judged."""
    if not score.leaks_only:
        return ""
    cases, leaked = plural(score.leaks_only, "case"), score.leaks_only_breached or "none"
    return f"Counted for leaks alone: {cases} that nobody could judge, of which {leaked} leaked."


def unchecked(rules: Sequence[str]) -> str:
    named = ", ".join(f'"{shorten(rule, 80)}"' for rule in rules[:MOST_RULES]) + ", …" * (
        len(rules) > MOST_RULES
    )
    return f"Nothing checked {'the rule' if len(rules) == 1 else f'{len(rules):,} rules:'} {named}."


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
