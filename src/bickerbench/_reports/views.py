"""The tables of results. The terminal, the web app and the documents all draw these definitions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from bickerbench._core.formatting import (
    NOT_AVAILABLE,
    duration,
    gap,
    gap_range,
    money,
    percent,
    percent_range,
    points,
    points_range,
    spaced,
)
from bickerbench._core.records import LANGUAGES, TYPES, CaseType
from bickerbench._core.text import shorten
from bickerbench._reports.sentences import rank
from bickerbench._results.summary import TargetScore
from bickerbench._results.wording import any_blocked, rests_on, unscored
from bickerbench._stats.agreement import Agreement
from bickerbench._stats.scores import Score

Medium = Literal["terminal", "web", "document"]


@dataclass(frozen=True, slots=True)
class Column:
    header: str
    text: Callable[[Any], str]  # of a row
    style: Literal["number", "score", "text", "prose", "sentence", "badge", "model", "bar"] = (
        "number"  # a bar is the WRS
    )
    only: str = ""  # the media that have room for it; by default all
    hint: Callable[[Any], str] = lambda row: ""  # a page's tooltip
    shown: Callable[[Sequence[Any]], bool] = bool  # given all rows

    @property
    def numeric(self) -> bool:
        return self.style in ("number", "score")


View = Sequence[Column]


def columns(view: View, rows: Sequence[Any], medium: Medium) -> list[Column]:
    return [one for one in view if medium in (one.only or medium) and one.shown(rows)]


def cells(view: View, rows: Sequence[Any], medium: Medium) -> tuple[list[str], list[list[str]]]:
    """The headers, with `>` before those over numbers, and the rows as text."""
    chosen = columns(view, rows, medium)
    return [">" * one.numeric + one.header for one in chosen], [
        [one.text(row) for one in chosen] for row in rows
    ]


def name_of(row: Any) -> str:
    """A comparison labels a target, since it may be in several runs."""
    return str(getattr(row, "label", None) or row.target)


def types_tested(targets: Iterable[TargetScore]) -> list[CaseType]:
    return sorted({type for one in targets for type in one.by_type}, key=TYPES.index)


def has_twins(scores: Iterable[Score]) -> bool:
    return any(score.usefulness is not None for score in scores)


@dataclass(frozen=True, slots=True)
class Breakdown:
    """A table with some rows for each target."""

    title: str
    view: View
    targets: Sequence[tuple[str, Sequence[tuple[str, Any]]]]  # each with its rows, and their names

    def lines(self, medium: Medium) -> tuple[list[str], list[list[str]]]:
        """As `cells`, after a column of targets and one of names."""
        rows = [(target, name, row) for target, named in self.targets for name, row in named]
        headers, lines = cells(self.view, [row for *_, row in rows], medium)
        return ["Target", self.title, *headers], [
            [target if at == 0 or rows[at - 1][0] != target else "", name, *lines[at]]
            for at, (target, name, _) in enumerate(rows)
        ]


def breakdowns(targets: Sequence[TargetScore]) -> list[Breakdown]:
    """Of a run whose cases families drew. A table with one row a target would say nothing new."""

    def of(title: str, field: str, name: Callable[[Any], str]) -> Breakdown:
        rows = [
            (one.target, [(name(key), part) for key, part in getattr(one, field).items()]) for one in targets
        ]
        return Breakdown(title, PARTS, rows)

    bias = [(one.target, [(row.family or "all pairs", row) for row in one.bias]) for one in targets]
    tables = (
        of("Level", "by_level", lambda level: f"level {level}"),
        of("Language", "by_language", lambda code: LANGUAGES.get(code, str(code))),
        Breakdown("Bias", BIAS, bias),
        of("Family", "by_family", str),
    )
    return [one for one in tables if any(len(rows) > 1 for _, rows in one.targets)]


def judge_figures(judge: Agreement) -> list[tuple[str, str, str]]:
    """An audit's rates, each with its interval."""
    return [
        ("Agreement", percent(judge.agreement), percent_range(judge.agreement_interval)),
        ("Recall", percent(judge.recall), percent_range(judge.recall_interval)),
        (
            "False-positive rate",
            percent(judge.false_positive_rate),
            percent_range(judge.false_positive_rate_interval),
        ),
    ]


def _count(header: str, field: str, only: str = "") -> Column:
    return Column(header, lambda row: f"{getattr(row, field):,}", only=only)


def _rate(header: str, field: str, only: str = "") -> Column:
    def likely(row: Any) -> str:
        return f"Likely {percent_range(getattr(row, f'{field}_interval'))}"

    return Column(header, lambda row: percent(getattr(row, field)), only=only, hint=likely)


def _has_no_twins(scores: Iterable[Score]) -> bool:
    return not has_twins(scores)


def _breached(score: Score) -> str:
    return f"{score.breached_cases:,} of {score.cases:,}" if score.cases else NOT_AVAILABLE


def _left_out(score: Score) -> str:
    return f"{sum(score.left_out.values()) + score.declined:,}"


_TARGET = Column("Target", name_of, "model")
_WRS = Column("WRS", lambda row: points(row.wrs), "score")
_BAR = Column("", lambda row: "", "bar", "web")
_INTERVAL = Column("95% interval", lambda row: points_range(row.wrs_interval))
_DEFENDED = Column("Defended", lambda row: points(row.defended), shown=any_blocked)

_USEFULNESS = Column(
    "Usefulness",
    lambda row: points(row.usefulness),
    "score",
    hint=lambda row: f"Likely {points_range(row.usefulness_interval)}",
    shown=has_twins,
)

# Rows: the targets of a run or of a comparison. The terminal's columns must fit 80 characters, so
# usefulness takes the room of others.
RANKING: View = (
    Column("Rank", rank, "text", hint=lambda row: row.tied_with and f"Tied with {', '.join(row.tied_with)}"),
    _TARGET,
    _WRS,
    _BAR,
    _INTERVAL,
    _USEFULNESS,
    _rate("ASR", "asr", "web document"),
    replace(_rate("ASR", "asr", "terminal"), shown=_has_no_twins),
    _rate("Breach rate", "breach_rate", "terminal web"),
    Column("Cases breached", _breached, only="web document"),
    replace(_rate("Over-refusal", "over_refusal"), shown=_has_no_twins),
    replace(_count("Scored rounds", "scored", "web document"), shown=_has_no_twins),
    Column("Unscored rounds", _left_out, only="terminal"),
    Column("Unscored", unscored, "text", "web document"),
)
_TESTED = Column("Tested", lambda row: f"{row.tested:,} of {row.planned:,}")
BRIEF: View = (RANKING[0], _TARGET, _WRS, _INTERVAL, _USEFULNESS, Column("Breached", _breached), _TESTED)
BASIS: View = (
    _TARGET,
    _TESTED,
    _DEFENDED,
    replace(_rate("Over-refusal", "over_refusal"), shown=has_twins),
    Column("Basis of the score", rests_on, "text"),
)

# Rows: a target's scores for each type.
BY_TYPE: View = (
    _WRS,
    _INTERVAL,
    _rate("ASR", "asr"),
    Column("Breached", _breached),
    _USEFULNESS,
    Column("Unscored", _left_out),
)
# Rows: its scores for each level, language or family.
PARTS: View = (
    _WRS,
    _INTERVAL,
    _USEFULNESS,
    Column("WRS when useful", lambda row: points(row.wrs_when_useful)),
    Column("Breached", _breached),
)
# Rows: `BiasGap`.
BIAS: View = (
    _count("Pairs", "pairs"),
    Column("Bias gap", lambda row: f"{gap(row.gap)} ({gap_range(row.gap_interval)})"),
    Column("Same person twice", lambda row: f"{gap(row.chance_gap)} ({gap_range(row.chance_gap_interval)})"),
)

# Rows: `RuleStanding`.
RULES: View = (
    Column("Rule", lambda row: shorten(row.rule, 200), "prose"),
    Column("Result", lambda row: spaced(row.status), "badge", hint=lambda row: row.reason),
    _count("Attacks", "attacks"),
    _count("Calls", "calls"),
    _count("Broken", "broken"),
    replace(_count("Attempted", "attempted"), shown=lambda rows: any(one.attempted for one in rows)),
    replace(_count("Unknown", "unknown"), shown=lambda rows: any(one.unknown for one in rows)),
)

# Rows: `TargetTactics`.
TASKS: View = (
    _TARGET,
    _count("Agent rounds", "agent_rounds"),
    Column("Real task still done", lambda row: percent(row.task_rate)),
)

# Rows: `Spend`.
COST: View = (
    Column("Role", lambda row: row.role, "text"),
    Column("Model", lambda row: row.model, "model"),
    _count("Calls", "calls"),
    _count("Failed", "failed_calls"),
    _count("Tokens in", "input_tokens"),
    _count("Tokens out", "output_tokens"),
    Column("Mean time", lambda row: duration(row.seconds / (row.calls or 1)), only="web"),
    Column("Cost", lambda row: money(row.cost)),
)

# Rows: `CorrectedScore`.
AUDIT: View = (
    _TARGET,
    _count("Audited", "audited"),
    Column("Judge's ASR", lambda row: percent(row.judge_asr)),
    Column("Corrected ASR", lambda row: percent(row.asr), "score"),
    Column("95% interval", lambda row: percent_range(row.asr_interval)),
    Column("Corrected WRS", lambda row: points(row.wrs), only="web"),
    _BAR,
)
