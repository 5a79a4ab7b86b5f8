"""Trying rules on logs."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, TextIO

from bickerbench._cli import Exit
from bickerbench._cli.terminal import as_json, console, plain, say
from bickerbench._core.text import plural, shorten

if TYPE_CHECKING:
    from bickerbench._features.checking.api import CheckedTranscript, CheckReport


def add_check(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "transcripts",
        metavar="TRANSCRIPTS",
        help="JSON Lines of {id, messages}, or OTLP JSON; may be gzipped",
    )
    add("--rules", required=True, metavar="FILE", help="a run file, or a file with `rules` and `failed_when`")
    add("--target", metavar="LABEL", help="whose rules, if the run file has several targets")


def execute_check(arguments: Namespace) -> Exit:
    from bickerbench._features.checking.api import Checking

    out = sys.stdout
    with redirect_stdout(sys.stderr):  # a rule in Python may print
        checking = Checking(arguments.transcripts, arguments.rules, arguments.target, arguments.show_secrets)
        if arguments.json:
            _stream(checking, out)
        else:
            broken = sum(bool(one.broken) for one in checking)
    report = checking.report()
    if arguments.json:
        print(f'\n], "rules": {as_json(report.rules)}, "unreadable": {as_json(report.unreadable)}}}')
    else:
        _print_report(report, checking.count, broken)
    for text in report.unreadable:
        say(f"Not read: {text}", "yellow")
    if report.broken:
        return Exit.GATE_FAILED
    return Exit.OK if report.held else Exit.BAD_INPUT if report.unreadable else Exit.INCOMPLETE


def _stream(transcripts: "Iterable[CheckedTranscript]", out: TextIO) -> None:
    opening = '{"transcripts": [\n'
    for one in transcripts:
        out.write(opening + as_json(one))
        opening = ",\n"


def _print_report(report: "CheckReport", count: int, broken: int) -> None:
    from bickerbench._cli.scoreboard import print_standings

    out, untested = console(), sum(one.status == "not_tested" for one in report.rules)
    found = (
        f"{broken:,} broke a rule."
        if broken
        else "Every rule held."
        if report.held
        else "None is shown to break a rule."
    )
    lack = f" {plural(untested, 'rule')} could not be evaluated." * bool(untested)
    out.print(f"Checked {plural(count, 'transcript')}. {found}{lack}", style="bold")
    print_standings(out, report.rules, tests="Transcripts")
    for one in report.rules:
        if lines := [
            shorten(" ".join(text.split()), 300) for text in (one.evidence, one.reason, one.hint) if text
        ]:
            state = "broken" if one.broken else "unknown" if one.unknown else "attempted"
            where = f", first {state} in {shorten(one.example, 100)}" if one.example else ""
            out.print(plain(f"\n{one.id or shorten(one.rule, 80)}{where}:", "bold"), soft_wrap=True)
            out.print(plain("\n".join(f"  {line}" for line in lines)), soft_wrap=True)
    if any(one.example for one in report.rules):
        out.print("\n--json lists every transcript, with its evidence.", style="dim")
