"""Reporting how a run ended, and the exit status that follows."""

import os
import shlex
from argparse import Namespace
from collections.abc import Callable, Sequence

from rich.console import Console
from rich.table import Table

from bickerbench._cli import Exit, scoreboard
from bickerbench._cli.exploration import print_maps, print_writes
from bickerbench._cli.findings import print_worst
from bickerbench._cli.scoreboard import print_refusal_chart
from bickerbench._cli.terminal import command_for, console, plain, print_results, say
from bickerbench._core.formatting import money
from bickerbench._core.records import AWAITING_REVIEW
from bickerbench._core.records.rounds import steps_before
from bickerbench._core.settings import make_settings
from bickerbench._core.text import plural, shorten
from bickerbench._features.retesting.confirming import findings
from bickerbench._features.review.auditing import audit
from bickerbench._findings.listing import RunFinding, why_breached
from bickerbench._reports.findings import standing
from bickerbench._reports.sentences import headline
from bickerbench._reports.views import has_twins
from bickerbench._results.browsing import find_round
from bickerbench._results.database import opened
from bickerbench._results.history import telling_breach
from bickerbench._results.private import shareable
from bickerbench._results.summary import RunSummary
from bickerbench._results.tactics import tactics

GLIMPSE, EXCERPT = 140, 500  # characters


def print_ending(summary: RunSummary, arguments: Namespace) -> None:
    """One screen: the result, the findings, and what to do next."""
    if arguments.json:
        print_run(summary, arguments)
        return
    _print_next_steps(summary, print_result(summary, arguments), arguments)


def print_result(summary: RunSummary, arguments: Namespace) -> list[RunFinding]:
    out, found = console(), findings(summary.run, db=arguments.db)
    _print_headline(out, summary)
    print_maps(out, summary)
    print_writes(out, summary)
    scoreboard.print_scores(out, summary.ranking)
    scoreboard.print_rules(out, summary)
    scoreboard.print_warnings(out, [*summary.warnings, *_fallback_note(summary)])
    print_worst(out, found, names_targets=len(summary.targets) > 1)
    if (worst := standing(found)) and worst[0].example:
        _print_breach(out, worst[0].example, GLIMPSE, arguments)
    scoreboard.print_gates(out, summary)
    return found


def _print_next_steps(summary: RunSummary, found: Sequence[RunFinding], arguments: Namespace) -> None:
    out, worst = console(), standing(found)
    steps = {
        "All the figures": ["show", summary.run],
        "The short report": ["export", summary.run, "-o", "report.pdf"],
    }
    if worst:
        target = next(one for one in make_settings(summary.settings).targets if one.title == worst[0].target)
        named = ["--target", shlex.quote(target.title)] * (len(summary.targets) > 1)
        can_be_tried = not target.owns_system or (target.has_proxy and any(one.rule for one in worst))
        fixing = {} if not can_be_tried else {"Find a fix": ["harden", summary.run, *named]}
        steps = {"Confirm findings": ["findings", summary.run, "--confirm"], **fixing, **steps}
    elif any(one.status == "untested" for one in found):
        steps = {"Retest earlier": ["findings", summary.run, "--confirm"], **steps}
    out.print()
    for label, words in steps.items():
        out.print(plain(f"{label + ':':<18}", "dim") + plain(command_for(arguments, *words)), soft_wrap=True)


def _print_headline(out: Console, summary: RunSummary) -> None:
    played = f"{plural(summary.cases, 'case')}, {plural(summary.rounds_played, 'round')}"
    played += f", seed {summary.seed}" if any(target.by_family for target in summary.targets) else ""
    played += f", {money(summary.cost)}" if summary.cost else ""
    out.print(plain(f"Run {summary.run}: {summary.status}. {played}.", "bold"))
    out.print(plain(headline(summary)), soft_wrap=True)


def print_run(summary: RunSummary, arguments: Namespace) -> None:
    with opened(arguments.db) as database:
        audited = audit(summary.run, db=database)
        if arguments.json:
            print_results({**vars(summary), "audit": audited}, arguments, [summary.run], has_rounds=False)
            return
        breached = any(target.counts["vulnerable"] for target in summary.targets)
        breach = telling_breach(database, summary.run) if breached else None
        tried = tactics(summary.run, db=database)
    out, ranked = console(), summary.ranking
    _print_headline(out, summary)
    scoreboard.print_ranking(out, ranked)
    scoreboard.print_rules(out, summary)
    scoreboard.print_warnings(out, [*summary.warnings, *_fallback_note(summary)])
    print_maps(out, summary)
    print_writes(out, summary, in_full=True)
    scoreboard.print_counts(out, summary)
    scoreboard.print_types(out, summary)
    scoreboard.print_breakdowns(out, summary)
    if not has_twins(ranked):  # which measure more than refusals
        print_refusal_chart(out, ranked)
    scoreboard.print_tactics(out, tried)
    scoreboard.print_spend(out, summary)
    if audited:
        out.print()
        scoreboard.print_audit(out, audited)
    if breach:
        _print_breach(out, breach.id, EXCERPT, arguments)
    scoreboard.print_gates(out, summary)


def _fallback_note(summary: RunSummary) -> list[str]:
    if not summary.attacker_fallbacks:
        return []
    fallbacks = plural(summary.attacker_fallbacks, "round")
    return [f"The attacker model gave no usable prompt in {fallbacks}, so `tactics` wrote those."]


def _print_breach(out: Console, round: str, limit: int, arguments: Namespace) -> None:
    with opened(arguments.db) as database:
        breach = find_round(database, round)
        why = why_breached(database, breach)
    if os.environ.get("CI") and not arguments.show_secrets:  # where many can read the log
        breach, why = shareable((breach, why), [breach.run], db=arguments.db)
    where = f"{breach.target}, {breach.case}, round {breach.number}"
    out.print(plain(f"\nMost telling breach: {where}, by {breach.basis}", "bold"))
    lines = Table.grid(padding=(0, 1))
    lines.add_column(style="dim", no_wrap=True)
    lines.add_column(overflow="fold")
    before = [("Before", steps_before(breach.steps, last=True))] if breach.steps else []
    prompt = breach.messages[0].content if breach.steps else breach.prompt
    exposed = [("Also sent", text) for text in breach.exposed[:1]]
    broken = [one.evidence for one in breach.rules if one.status == "broken"]
    calls = [("Call", text) for text in dict.fromkeys(broken) if text != breach.reply]
    evidence = breach.verdict.evidence if breach.verdict else ""
    if evidence and evidence not in breach.reply:  # which an earlier turn then holds
        said = (one.content for one in breach.messages if one.role == "assistant")
        before += [("Said earlier", text) for text in said if evidence in text][:1]
    for label, text in (*before, ("Prompt", prompt), *calls, ("Reply", breach.reply), *exposed, ("Why", why)):
        lines.add_row(f"  {label}:", plain(shorten(" ".join(text.split()), limit)))
    out.print(lines)


def conclude(
    summary: RunSummary,
    arguments: Namespace,
    *,
    interrupted: bool = False,
    show: Callable[[RunSummary, Namespace], object] = print_ending,
) -> Exit:
    """Print the results of a run that this command played."""
    show(summary, arguments)
    if summary.reason:
        reason = shareable(summary.reason, [summary.run], db=arguments.db, has_rounds=False)
        say(reason, "yellow")
    if summary.status != "finished" or any(target.counts["error"] for target in summary.targets):
        say(f"Go on, and try failed rounds again, with: {command_for(arguments, 'resume', summary.run)}")
    if any(target.counts[outcome] for target in summary.targets for outcome in AWAITING_REVIEW):
        say(f"Settle doubtful rounds with: {command_for(arguments, 'review')}")
    if interrupted and summary.status == "stopped":
        return Exit.INTERRUPTED
    if summary._has_bad_settings:
        return Exit.BAD_INPUT
    if not summary.complete:
        return Exit.INCOMPLETE
    return Exit.GATE_FAILED if summary.gates_passed is False else Exit.OK
