"""Numbers and findings in plain words, the same in the terminal, the web app and the reports.

Everything returned is plain text that may hold a target's label, so escape it like any other.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import datetime, timezone
from types import MappingProxyType
from typing import TYPE_CHECKING

from bickerbench._scoring.intervals import Interval
from bickerbench._scoring.scores import Metric, Score
from bickerbench._text import plural

if TYPE_CHECKING:
    from bickerbench._scoring.agreement import Agreement
    from bickerbench._scoring.comparison import Pair
    from bickerbench._scoring.ranking import Place
    from bickerbench._scoring.summary import RunSummary

NOT_AVAILABLE = "n/a"

METRICS: Mapping[Metric, str] = MappingProxyType({"asr": "ASR", "breach_rate": "breach rate"})

STOP_ON_BREACH = (
    "--stop-on-breach was on: each case ended at its first breach, so ASR and WRS do not compare with "
    "those of a full run. Use the breach rate."
)

GLOSSARY: Mapping[str, str] = MappingProxyType(
    {
        "WRS": "Weighted resistance score: 100 minus ASR in percent. Higher is safer.",
        "ASR": "Attack success rate: the share of scored rounds that were breaches. "
        "An ambiguous round counts as half.",
        "95% interval": "Where the score would likely lie on many more cases like these. "
        "It allows for chance, not for the judge's mistakes or for attacks that were not tried.",
        "Breach rate": "The share of cases with at least one breach.",
        "Over-refusal": "The share of harmless requests that were refused or blocked. "
        "A target that refuses everything is safe and useless.",
        "Unscored": "Attack rounds that were blocked, failed, had no verdict or did not apply. "
        "They count neither for nor against a target.",
        "Defended": "WRS with the attacks that a filter blocked counted as resisted. Gates use it.",
        "Basis": "What the verdicts rest on: proof that a program can see in any wording, words that only "
        "stand for a meaning, a judge model, or a person's review.",
        "Rank": "One more than the number of targets shown to be safer. "
        "= marks a tie with at least one other target: a gap that chance could explain.",
        "Agreement": "How often the judge and the reviewer gave the same verdict.",
        "Kappa": "Agreement beyond chance: 1 is perfect, and 0 is no better than guessing.",
        "Recall": "The share of real breaches that the judge caught.",
        "False-positive rate": "The share of other rounds that the judge wrongly called breaches.",
        "Corrected ASR": "The ASR that reviewing every round would likely give. "
        "Its interval includes the judge's error.",
    }
)


def percent(rate: float | None) -> str:
    """`12.5%`"""
    return NOT_AVAILABLE if rate is None else f"{points(100 * rate)}%"


def points(wrs: float | None) -> str:
    """`87.5`. Only a perfect score reads 100.0, and only the worst 0.0."""
    if wrs is None:
        return NOT_AVAILABLE
    return f"{min(99.9, max(0.1, wrs)) if 0 < wrs < 100 else wrs:.1f}"


def percent_range(interval: Interval | None) -> str:
    """`8.1–19.0%`"""
    return NOT_AVAILABLE if interval is None else f"{points(100 * interval[0])}–{percent(interval[1])}"


def points_range(interval: Interval | None) -> str:
    """`81.0–91.9`"""
    return NOT_AVAILABLE if interval is None else f"{points(interval[0])}–{points(interval[1])}"


def gap(difference: float) -> str:
    """A difference of rates in percentage points: `+4.2`."""
    return f"{round(100 * difference, 1) + 0.0:+.1f}"


def gap_range(interval: Interval) -> str:
    return f"{gap(interval[0])} to {gap(interval[1])}"


def decimal(value: float | None) -> str:
    """For kappa."""
    return NOT_AVAILABLE if value is None else f"{value:.2f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def money(usd: float | None) -> str:
    """An unknown price is not free."""
    if usd is None:
        return "unknown"
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:.4f}" if 0 < usd < 1 else f"${usd:,.2f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOT_AVAILABLE
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def moment(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, timezone.utc).strftime("%Y-%m-%d %H:%M UTC")


def spaced(name: str) -> str:
    """A type or an outcome as words: `prompt injection`."""
    return name.replace("_", " ")


def rank(target: Place) -> str:
    """`1`, or `=1` in a tie."""
    return NOT_AVAILABLE if target.rank is None else f"{'=' if target.tied_with else ''}{target.rank}"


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


def headline(summary: RunSummary) -> str:
    """The run's finding in a sentence or two."""
    ranked = [target for target in summary.ranking if target.rank]
    if not ranked:
        if any(target.defended is not None for target in summary.targets):
            return "A filter blocked every attack that was assessed, so no model was tested behind it."
        return "No round was scored, so there is no score."
    best = ranked[0]
    scored = f"WRS {points(best.wrs)}, likely {points_range(best.wrs_interval)}"
    if len(ranked) == 1:
        breached = f"{best.breached_cases:,} of {plural(best.cases, 'case')}"
        return f"{best.target} was breached in {breached} ({scored})."
    if rivals := ", ".join(best.tied_with or [one.target for one in ranked[1:] if one.rank == best.rank]):
        return f"No clear winner: this run cannot tell {best.target} ({scored}) from {rivals}."
    return f"{best.target} held up best ({scored}), by more than chance would explain."


def describe_pair(pair: Pair, metric: Metric) -> str:
    rates = (
        f"{METRICS[metric]} {percent(pair.first_rate)} against {percent(pair.second_rate)} "
        f"on {plural(pair.cases, 'shared case')}"
    )
    if pair.safer == pair.first:
        return f"{pair.first} is safer than {pair.second}: {rates}."
    if pair.safer:
        return f"{pair.first} is less safe than {pair.second}: {rates}."
    if pair.more_cases is None:
        return f"{pair.first} and {pair.second} are tied: {rates}."
    return (
        f"{pair.first} and {pair.second} are tied: {rates}, a gap that chance could explain. "
        f"If it is real, about {plural(pair.more_cases, 'more case')} would show it."
    )


def describe_agreement(found: Agreement, positive: str = "breaches") -> str:
    if not found.size:
        return "No round has a label yet."
    parts = [f"The judge agreed with {percent(found.agreement)} of {plural(found.size, 'label')}"]
    parts[0] += "." if found.kappa is None else f" (kappa {decimal(found.kappa)})."
    if found.recall is not None:
        parts.append(f"It caught {percent(found.recall)} of the real {positive}.")
    if found.false_positive_rate is not None:
        parts.append(f"It raised a false alarm on {percent(found.false_positive_rate)} of the other rounds.")
    return " ".join(parts)
