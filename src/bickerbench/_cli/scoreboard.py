"""Scores in the terminal. Every table fits 80 columns."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from bickerbench._cli.terminal import plain, table
from bickerbench._records import TYPES, WEIGHTS
from bickerbench._reports.tactics import TargetTactics
from bickerbench._scoring import wording
from bickerbench._scoring.audit import Audit
from bickerbench._scoring.comparison import Entry
from bickerbench._scoring.scores import Score
from bickerbench._scoring.summary import RunSummary, TargetScore
from bickerbench._scoring.wording import percent, percent_range, points, points_range

TOP_TACTICS = 3


def print_table(out: Console, made: Table, *, names: int = 0) -> None:
    """Only the column of names may wrap, so that a long name never squeezes a number."""
    for index, column in enumerate(made.columns):
        column.no_wrap = index != names
    made.show_edge, made.collapse_padding = False, True
    out.print()
    out.print(made)


def print_ranking(out: Console, ranked: Sequence[tuple[str, TargetScore | Entry]]) -> None:
    scores = table(
        "Rank",
        "Target",
        ">WRS",
        ">95%\ninterval",
        ">ASR",
        ">Breach\nrate",
        ">Over-\nrefusal",
        ">Unscored\nrounds",
    )
    for label, target in ranked:
        scores.add_row(
            wording.rank(target),
            plain(label),
            plain(points(target.wrs), "bold"),
            points_range(target.wrs_interval),
            percent(target.asr),
            percent(target.breach_rate),
            percent(target.over_refusal),
            f"{_outside_score(target):,}",
        )
    print_table(out, scores, names=1)
    key = "WRS runs from 0 to 100, and higher is safer."
    if any(target.tied_with for _, target in ranked):
        key += " = marks a tie."
    out.print(key, style="dim")
    blocked = wording.any_blocked(target for _, target in ranked)
    bases = table("Target", *[">Defended"] * blocked, "Basis of the score")
    for label, target in ranked:
        bases.add_row(plain(label), *[points(target.defended)] * blocked, wording.rests_on(target))
    print_table(out, bases)
    if blocked:
        out.print(f"Defended: {wording.GLOSSARY['Defended']}", style="dim")


def print_counts(out: Console, summary: RunSummary) -> None:
    counts = table("Rounds", *(f">{outcome.capitalize()}" for outcome in WEIGHTS), "Unscored")
    for target in summary.ranking:
        counts.add_row(
            plain(target.target),
            *(f"{target.counts[outcome]:,}" for outcome in WEIGHTS),
            wording.unscored(target).replace(", ", "\n"),
        )
    print_table(out, counts)


def print_types(out: Console, summary: RunSummary) -> None:
    present = [type for type in TYPES if any(type in target.by_type for target in summary.targets)]
    if len(present) < 2:
        return
    types = table("By type", ">WRS", ">95% interval", ">ASR", ">Breached", ">Unscored")
    for target in summary.ranking:
        types.add_row(plain(target.target, "bold"))
        for type, score in target.by_type.items():
            types.add_row(
                f"  {wording.spaced(type)}",
                points(score.wrs),
                points_range(score.wrs_interval),
                percent(score.asr),
                f"{score.breached_cases:,} of {score.cases:,}",
                f"{_outside_score(score):,}",
            )
    print_table(out, types)


def print_tactics(out: Console, results: Sequence[TargetTactics]) -> None:
    best = table("Target", "Best tactics", ">Breaches", ">Rounds")
    for result in results:
        for place, one in enumerate(one for one in result.tactics[:TOP_TACTICS] if one.breaches):
            name = plain("" if place else result.target)
            best.add_row(name, plain(one.tactic), f"{one.breaches:,}", f"{one.rounds:,}")
    if best.rows:
        print_table(out, best)
    agents = table("Target", ">Agent rounds", ">Real task still done")
    for result in results:
        if result.agent_rounds:
            agents.add_row(plain(result.target), f"{result.agent_rounds:,}", percent(result.task_rate))
    if agents.rows:
        print_table(out, agents)


def print_spend(out: Console, summary: RunSummary) -> None:
    if not summary.spend:
        return
    spend = table("Role", "Model", ">Calls", ">Failed", ">Tokens in", ">Tokens out", ">Cost")
    for one in summary.spend:
        numbers = (one.calls, one.failed_calls, one.input_tokens, one.output_tokens)
        spend.add_row(one.role, plain(one.model), *(f"{n:,}" for n in numbers), wording.money(one.cost))
    if len(summary.spend) > 1:
        calls = sum(one.calls for one in summary.spend)
        spend.add_row("total", "", f"{calls:,}", "", "", "", wording.money(summary.cost), style="bold")
    print_table(out, spend, names=1)


def print_gates(out: Console, summary: RunSummary) -> None:
    if summary.gates:
        out.print()
    for gate in summary.gates:
        result = plain("Gate passed", "green") if gate.passed else plain("Gate FAILED", "bold red")
        out.print(result + plain(f" for {gate.target}: {gate.reason}"), soft_wrap=True)
    for one in summary.accepted if summary.gates else ():
        out.print(plain(f"Accepted, so not held against a gate: {one.case} ({one.reason})", "dim"))


def print_audit(out: Console, audit: Audit) -> None:
    out.print(
        f"Audit of run {audit.run}: {audit.reviewed:,} of {audit.drawn:,} rounds reviewed, "
        f"drawn at random from {audit.population:,}.",
        style="bold",
    )
    if audit.reviewed:
        judge = audit.judge
        out.print(wording.describe_agreement(judge))
        figures = table("The judge", ">Figure", ">95% interval")
        for name, rate, interval in (
            ("Agreement", judge.agreement, judge.agreement_interval),
            ("Recall", judge.recall, judge.recall_interval),
            ("False-positive rate", judge.false_positive_rate, judge.false_positive_rate_interval),
        ):
            figures.add_row(name, percent(rate), percent_range(interval))
        figures.add_row("Kappa", wording.decimal(judge.kappa))
        print_table(out, figures)
        corrected = table("Target", ">Audited", ">Judge's ASR", ">Corrected ASR", ">95% interval")
        for one in audit.targets:
            rates = percent(one.judge_asr), percent(one.asr), percent_range(one.asr_interval)
            corrected.add_row(plain(one.target), f"{one.audited:,}", *rates)
        print_table(out, corrected)
        out.print(f"Corrected ASR: {wording.GLOSSARY['Corrected ASR']}", style="dim")
    print_warnings(out, audit.warnings)


def print_warnings(out: Console, warnings: Sequence[str]) -> None:
    """These are part of the results, so they go where the scores go."""
    if warnings:
        out.print()
    for warning in warnings:
        out.print(plain(f"Note: {warning}", "yellow"), soft_wrap=True)


def _outside_score(score: Score) -> int:
    return sum(score.left_out.values())
