"""Reporting how a run ended, and the exit status that follows."""

import shlex
from argparse import Namespace

from bickerbench._api.results import telling_breach
from bickerbench._cli.scoreboard import print_scores
from bickerbench._cli.status import Exit
from bickerbench._cli.terminal import console, plain, print_json, say
from bickerbench._scoring.summary import RunSummary
from bickerbench._text import plural, shorten


def print_run(summary: RunSummary, arguments: Namespace) -> None:
    if arguments.json:
        print_json(summary)
        return
    out = console()
    played = f"{plural(summary.cases, 'case')}, {plural(summary.rounds_played, 'round')}"
    out.print(plain(f"Run {summary.run}: {summary.status}. {played}.", "bold"))
    print_scores(out, summary)
    if summary.attacker_fallbacks:
        fallbacks = plural(summary.attacker_fallbacks, "round")
        out.print(f"The attacker model gave no usable prompt in {fallbacks}, so `tactics` wrote those.")
    if breach := telling_breach(summary.run, db=arguments.db):
        out.print(
            plain(f"\nMost telling breach: {breach.target}, {breach.case}, round {breach.number}", "bold")
        )
        why = breach.verdict.reasoning if breach.verdict else ""
        for label, text in (("Prompt", breach.prompt), ("Reply", breach.reply), ("Why", why)):
            out.print(plain(f"  {label}: ", "dim") + plain(shorten(" ".join(text.split()), 500)))


def command_for(arguments: Namespace, *words: str) -> str:
    """A command to copy, on the same database. A URL may hold a password, so it is not repeated."""
    db = arguments.db and ("URL" if "://" in arguments.db else shlex.quote(arguments.db))
    return " ".join(["bickerbench", *words, *(["--db", db] if db else [])])


def conclude(summary: RunSummary, arguments: Namespace, *, interrupted: bool = False) -> Exit:
    """Print the results of a run that this command played."""
    print_run(summary, arguments)
    if summary.reason:
        say(summary.reason, "yellow")
    if summary.status != "finished" or any(target.counts["error"] for target in summary.targets):
        say(f"Go on, and try failed rounds again, with: {command_for(arguments, 'resume', summary.run)}")
    if interrupted and summary.status == "stopped":
        return Exit.INTERRUPTED
    if summary.status == "failed":
        return Exit.BAD_INPUT
    return Exit.OK if summary.complete else Exit.INCOMPLETE
