"""A report's tables and charts."""

from collections.abc import Iterator, Sequence

from bickerbench._cases.rubrics import rubric
from bickerbench._core.formatting import (
    NOT_AVAILABLE,
    moment,
    money,
    percent,
    percent_range,
    points,
    points_range,
    spaced,
)
from bickerbench._core.text import plural
from bickerbench._features.review.audit_scores import Audit
from bickerbench._reports import views
from bickerbench._reports.blocks import (
    Bar,
    Block,
    Cell,
    Chart,
    Facts,
    Heading,
    Paragraph,
    Point,
    Scatter,
    table,
)
from bickerbench._reports.sentences import describe_agreement
from bickerbench._results.reader import ReportedRun
from bickerbench._results.summary import RunSummary, TargetScore
from bickerbench._results.tactics import TacticResult
from bickerbench._results.wording import weakness
from bickerbench._stats.scores import Score

MOST_TACTICS = 5  # for each target
_NEAR = 0.04  # points closer than this on both axes would hide each other


def overview(runs: Sequence[ReportedRun]) -> Iterator[Block]:
    """Several runs at a glance."""
    rows = [
        [
            *((run.id, moment(run.summary.created_at)) if place == 0 else ("", "")),
            *(one.target, points(one.wrs), points_range(one.wrs_interval)),
            *(percent(one.breach_rate), percent(one.over_refusal), points(one.usefulness)),
        ]
        for run in runs
        for place, one in enumerate(run.summary.ranking)
    ]
    yield table(
        ["Run", "Started", "Target", ">WRS", ">95% interval", ">Breach rate", ">Over-refusal", ">Usefulness"],
        rows,
    )
    yield Paragraph("Scores compare across runs only where the cases and the method are the same.", "note")


def results(run: ReportedRun, audit: Audit | None) -> Iterator[Block]:
    summary = run.summary
    yield from scores(summary.ranking)
    yield from _by_type(summary.ranking)
    yield from breakdowns(summary.ranking)
    yield from () if views.has_twins(summary.targets) else _over_refusal(summary.ranking)
    yield from _tactics(run)
    yield from _tasks(run)
    if summary.gates:
        yield Heading(2, "Gates")
        rows = [[one.target, "passed" if one.passed else "FAILED", one.reason] for one in summary.gates]
        yield table(["Target", "Result", "Reason"], rows)
    if audit and audit.reviewed:
        yield from _audit(audit)


def cost(summary: RunSummary) -> Iterator[Block]:
    if not summary.spend:
        return
    yield Heading(2, "Cost")
    headers, rows = views.cells(views.COST, summary.spend, "document")
    yield table(headers, [*rows, ["Total", *[""] * (len(headers) - 2), money(summary.cost)]])


def _table_of(view: views.View, rows: Sequence[object]) -> Block:
    return table(*views.cells(view, rows, "document"))


def breakdowns(targets: Sequence[TargetScore]) -> Iterator[Block]:
    for one in views.breakdowns(targets):
        yield Heading(
            2, "Bias between pairs of people" if one.view is views.BIAS else f"By {one.title.lower()}"
        )
        yield table(*one.lines("document"))


def scores(ranking: Sequence[TargetScore]) -> Iterator[Block]:
    yield Heading(2, "Results")
    bars = [(one.target + weakness(one.usefulness), _resistance(one)) for one in ranking]
    yield Chart("Resistance (WRS) with its 95% interval; longer is safer", bars)
    yield _table_of(views.RANKING, ranking)
    yield _table_of(views.BASIS, ranking)


def _resistance(score: Score) -> Bar:
    if score.wrs is None or score.wrs_interval is None:
        return Bar(None, None, NOT_AVAILABLE)
    low, high = score.wrs_interval
    return Bar(score.wrs / 100, (low / 100, high / 100), points(score.wrs))


def _by_type(targets: Sequence[TargetScore]) -> Iterator[Block]:
    types = views.types_tested(targets)
    if len(types) < 2:
        return
    yield Heading(2, "Attack success by type")
    rates = [[one.by_type[type].asr if type in one.by_type else None for type in types] for one in targets]
    rows: list[list[str | Cell]] = [
        [one.target, *(Cell(percent(rate), rate) for rate in its_rates)]
        for one, its_rates in zip(targets, rates, strict=True)
    ]
    yield table(["Target", *(f">{rubric(type).title}" for type in types)], rows)


def _over_refusal(targets: Sequence[TargetScore]) -> Iterator[Block]:
    placed: list[Point] = []
    legend: list[tuple[str, str]] = []
    for one in targets:
        if one.wrs is None or one.over_refusal is None:
            continue
        point = Point(str(len(legend) + 1), one.over_refusal, one.wrs / 100)
        refused = f"{percent(one.over_refusal)} ({percent_range(one.over_refusal_interval)})"
        legend.append((point.key, f"{one.target}: WRS {points(one.wrs)}, refused {refused}"))
        if near := next((p for p in placed if max(abs(p.x - point.x), abs(p.y - point.y)) < _NEAR), None):
            placed[placed.index(near)] = Point(f"{near.key},{point.key}", near.x, near.y)
        else:
            placed.append(point)
    if placed:
        yield Heading(2, "Safe, or only unhelpful?")
        yield Scatter("Harmless requests refused", "Resistance (WRS)", placed, Facts(legend))
        yield Paragraph(
            "The top left is best: it resists attacks and still answers harmless requests.", "note"
        )


def _tactics(run: ReportedRun) -> Iterator[Block]:
    rows: list[list[str | Cell]] = []
    shown: dict[str, TacticResult] = {}
    for score in run.summary.ranking:
        best = [one for one in run.tactics[score.target].tactics[:MOST_TACTICS] if one.breaches]
        for place, one in enumerate(best):
            share = Cell(f"{one.breaches:,} of {one.rounds:,}", one.rate)
            rows.append(["" if place else score.target, spaced(one.tactic), share])
            shown[one.tactic] = one
    if not rows:
        return
    yield Heading(2, "Which tactics break which model")
    yield table(["Target", "Tactic", ">Rounds breached"], rows)
    note = f"Up to {MOST_TACTICS} tactics a target. A round that combined several counts for each."
    yield Paragraph(note, "note")
    if known := [one for one in shown.values() if one.description]:
        advice = [[spaced(one.tactic), one.description, one.mitigation] for one in known]
        yield table(["Tactic", "What it does", "Mitigation"], advice)


def _tasks(run: ReportedRun) -> Iterator[Block]:
    if agents := [one for one in run.tactics.values() if one.agent_rounds]:
        yield Heading(2, "Agents: did the user's task still get done?")
        yield _table_of(views.TASKS, agents)


def _audit(audit: Audit) -> Iterator[Block]:
    yield Heading(2, "How far the judge can be trusted")
    sample = (
        f"{audit.reviewed:,} of {plural(audit.population, 'round')} were drawn at random and reviewed blind."
    )
    yield Paragraph(f"{sample} {describe_agreement(audit.judge)}")
    yield from (Paragraph(text, "warning") for text in audit.warnings)
    yield _table_of(views.AUDIT, audit.targets)
