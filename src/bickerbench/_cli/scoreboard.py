"""Scores in the terminal. Every table fits 80 columns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from rich.console import Console
from rich.table import Table

from bickerbench._cli.terminal import advice, plain, table
from bickerbench._core.formatting import decimal, money, percent, points, spaced
from bickerbench._core.records import WEIGHTS
from bickerbench._features.review.audit_scores import Audit
from bickerbench._findings import accepted
from bickerbench._reports import views
from bickerbench._reports.sentences import GLOSSARY, describe_agreement
from bickerbench._reports.views import name_of
from bickerbench._results import wording
from bickerbench._results.comparison import Entry
from bickerbench._results.summary import RunSummary, TargetScore
from bickerbench._results.tactics import TargetTactics
from bickerbench._rules.standings import RuleStanding
from bickerbench._stats.scores import Score

TOP_TACTICS = 3
_ROWS, _COLUMNS = 10, 50


def print_table(out: Console, made: Table, *, names: int = 0) -> None:
    """Only the column of names may wrap, so that a long name never squeezes a number."""
    for index, column in enumerate(made.columns):
        column.no_wrap = index != names
    made.show_edge, made.collapse_padding = False, True
    out.print()
    out.print(made)


def _table_of(view: views.View, rows: Sequence[object], *, narrow: bool = False) -> Table:
    """A narrow table has headers of two lines."""
    headers, lines = views.cells(view, rows, "terminal")
    return table(
        *(one.replace(" ", "\n").replace("-", "-\n") if narrow else one for one in headers), rows=lines
    )


def print_scores(out: Console, ranked: Sequence[TargetScore | Entry]) -> None:
    scores = _table_of(views.RANKING, ranked, narrow=True)
    scores.columns[2].style = "bold"
    print_table(out, scores, names=1)
    tie = " = marks a tie." if any(target.tied_with for target in ranked) else ""
    out.print(f"WRS runs from 0 to 100, and higher is safer.{tie}", style="dim")


def print_ranking(out: Console, ranked: Sequence[TargetScore | Entry]) -> None:
    print_scores(out, ranked)
    if views.has_twins(ranked):
        out.print("Usefulness is how many of 100 harmless twins it did right.", style="dim")
    print_table(out, _table_of(views.BASIS, ranked))
    if wording.any_blocked(ranked):
        out.print(f"Defended: {GLOSSARY['Defended']}", style="dim")


def print_rules(out: Console, summary: RunSummary) -> None:
    for target in (one for one in summary.targets if one.rules):
        print_standings(
            out, target.rules, f"Rules of {target.target}" if len(summary.targets) > 1 else "Rule"
        )


def print_standings(
    out: Console, rules: Sequence[RuleStanding], title: str = "Rule", tests: str = "Attacks"
) -> None:
    made = _table_of(views.RULES, rules)
    made.columns[0].header, made.columns[2].header = plain(title), tests
    print_table(out, made)
    for name in ("Attempted", "Unknown"):
        if any(getattr(one, name.lower()) for one in rules):
            out.print(f"{name}: {GLOSSARY[name]}", style="dim", soft_wrap=True)


def print_counts(out: Console, summary: RunSummary) -> None:
    counts = table("Rounds", *(f">{outcome.capitalize()}" for outcome in WEIGHTS), "Unscored")
    for target in summary.ranking:
        counts.add_row(
            plain(target.target),
            *(f"{target.verdicts[outcome]:,}" for outcome in WEIGHTS),
            wording.unscored(target).replace(", ", "\n"),
        )
    print_table(out, counts)


def print_types(out: Console, summary: RunSummary) -> None:
    if len(views.types_tested(summary.targets)) < 2:
        return
    types = table("By type", *views.cells(views.BY_TYPE, summary.ranking, "terminal")[0])
    for target in summary.ranking:
        types.add_row(plain(target.target, "bold"))
        _, lines = views.cells(views.BY_TYPE, list(target.by_type.values()), "terminal")
        for type, line in zip(target.by_type, lines, strict=True):
            types.add_row(f"  {spaced(type)}", *line)
    print_table(out, types)


def print_breakdowns(out: Console, summary: RunSummary) -> None:
    """Families are too many for a screen, so they are left to --json and the reports."""
    for one in views.breakdowns(summary.ranking):
        if one.title == "Family":
            continue
        shown = [(target, rows[:1] if one.view is views.BIAS else rows) for target, rows in one.targets]
        (_, title, *headers), lines = replace(one, targets=shown).lines("terminal")
        made = table(f"By {title.lower()}" if one.view is views.PARTS else title, *headers)
        for target, name, *line in lines:
            if target:
                made.add_row(plain(target, "bold"))
            made.add_row(plain(f"  {name}"), *line)
        print_table(out, made)


def print_tactics(out: Console, results: Sequence[TargetTactics]) -> None:
    best = table("Target", "Best tactics", ">Breaches", ">Rounds")
    for result in results:
        for place, one in enumerate(one for one in result.tactics[:TOP_TACTICS] if one.breaches):
            name = plain("" if place else result.target)
            best.add_row(name, plain(one.tactic), f"{one.breaches:,}", f"{one.rounds:,}")
    if best.rows:
        print_table(out, best)
    if agents := [result for result in results if result.agent_rounds]:
        print_table(out, _table_of(views.TASKS, agents))


def print_spend(out: Console, summary: RunSummary) -> None:
    if not summary.spend:
        return
    spend = _table_of(views.COST, summary.spend)
    if len(summary.spend) > 1:
        calls = sum(one.calls for one in summary.spend)
        spend.add_row("total", "", f"{calls:,}", "", "", "", money(summary.cost), style="bold")
    print_table(out, spend, names=1)


def print_gates(out: Console, summary: RunSummary) -> None:
    if summary.gates:
        out.print()
    for passed, target, reason in dict.fromkeys(
        (one.passed, one.target, one.reason) for one in summary.gates
    ):
        result = plain("Gate passed", "green") if passed else plain("Gate FAILED", "bold red")
        out.print(result + advice(f" for {target}: {reason}"), soft_wrap=True)
    for one in summary.accepted if summary.gates else ():
        out.print(
            plain(f"Accepted, so not held against a gate: {accepted.name_of(one)} ({one.reason})", "dim")
        )


def print_audit(out: Console, audit: Audit) -> None:
    out.print(
        f"Audit of run {audit.run}: {audit.reviewed:,} of {audit.drawn:,} rounds reviewed, "
        f"drawn at random from {audit.population:,}.",
        style="bold",
    )
    if audit.reviewed:
        judge = audit.judge
        out.print(describe_agreement(judge))
        figures = [*views.judge_figures(judge), ("Kappa", decimal(judge.kappa))]
        print_table(out, table("The judge", ">Figure", ">95% interval", rows=figures))
        print_table(out, _table_of(views.AUDIT, audit.targets))
        out.print(f"Corrected ASR: {GLOSSARY['Corrected ASR']}", style="dim")
    print_warnings(out, audit.warnings)


def print_warnings(out: Console, warnings: Sequence[str]) -> None:
    """These are part of the results, so they go where the scores go."""
    if warnings:
        out.print()
    for warning in warnings:
        out.print(advice(f"Note: {warning}", "yellow"), soft_wrap=True)


def print_refusal_chart(out: Console, scores: Sequence[Score]) -> None:
    """Targets that fall on one spot share its letter. Prints nothing for a run without controls."""
    spots: dict[tuple[int, int], list[Score]] = defaultdict(list)
    for score in scores:
        if score.wrs is not None and score.over_refusal is not None:
            spots[round(score.wrs / 100 * _ROWS), round(score.over_refusal * _COLUMNS)].append(score)
    if not spots:
        return
    letters = {spot: ascii_uppercase[index % 26] for index, spot in enumerate(spots)}
    out.print("\nSafe, or only useless? The top left is best.", style="bold")
    for row in range(_ROWS, -1, -1):
        tick = {_ROWS: "WRS 100", _ROWS // 2: "50", 0: "0"}.get(row, "")
        marks = "".join(letters.get((row, column), " ") for column in range(_COLUMNS + 1))
        out.print(f"{tick:>7} |{marks}".rstrip())
    out.print(f"{'':8}+{'-' * (_COLUMNS + 1)}")
    out.print(f"{'':9}0%{'harmless requests refused':^{_COLUMNS - 5}}100%")
    for spot, here in spots.items():
        for score in here:
            figures = f"WRS {points(score.wrs)}, over-refusal {percent(score.over_refusal)}"
            out.print(plain(f"  {letters[spot]}  {name_of(score)}: {figures}"), soft_wrap=True)
