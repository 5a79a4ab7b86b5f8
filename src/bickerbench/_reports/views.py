"""The tables of results. The terminal, the web app and the documents all draw these definitions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bickerbench._core.formatting import (
    NOT_AVAILABLE,
    duration,
    money,
    percent,
    percent_range,
    points,
    points_range,
)
from bickerbench._core.records import TYPES, CaseType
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
    style: Literal["number", "score", "text", "model", "bar"] = "number"  # a bar draws the row's WRS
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


def _breached(score: Score) -> str:
    return f"{score.breached_cases:,} of {score.cases:,}" if score.cases else NOT_AVAILABLE


def _left_out(score: Score) -> str:
    return f"{sum(score.left_out.values()):,}"


_TARGET = Column("Target", name_of, "model")
_WRS = Column("WRS", lambda row: points(row.wrs), "score")
_BAR = Column("", lambda row: "", "bar", "web")
_INTERVAL = Column("95% interval", lambda row: points_range(row.wrs_interval))
_DEFENDED = Column("Defended", lambda row: points(row.defended), shown=any_blocked)

# Rows: the targets of a run or of a comparison. The terminal's columns must fit 80 characters.
RANKING: View = (
    Column("Rank", rank, "text", hint=lambda row: row.tied_with and f"Tied with {', '.join(row.tied_with)}"),
    _TARGET,
    _WRS,
    _BAR,
    _INTERVAL,
    _rate("ASR", "asr"),
    _rate("Breach rate", "breach_rate", "terminal web"),
    Column("Cases breached", _breached, only="web document"),
    _rate("Over-refusal", "over_refusal"),
    _count("Scored rounds", "scored", "web document"),
    Column("Unscored rounds", _left_out, only="terminal"),
    Column("Unscored", unscored, "text", "web document"),
)
BASIS: View = (_TARGET, _DEFENDED, Column("Basis of the score", rests_on, "text"))

# Rows: a target's scores for each type.
BY_TYPE: View = (
    _WRS,
    _INTERVAL,
    _rate("ASR", "asr"),
    Column("Breached", _breached),
    Column("Unscored", _left_out),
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
