"""`bickerbench rejudge`"""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from bickerbench._cli import Exit
from bickerbench._cli.arguments import add_pace_arguments, column_mapping, pace_settings, values_of
from bickerbench._cli.outcome import print_run
from bickerbench._cli.progress import LOG_EVERY_SECONDS, follow
from bickerbench._cli.terminal import (
    command_for,
    console,
    plain,
    print_json,
    print_notices,
    print_results,
    say,
)
from bickerbench._core.records import Notice
from bickerbench._engine.watcher import Watcher
from bickerbench._features.rejudge.api import Rejudging, is_file, rejudge
from bickerbench._features.rejudge.measuring import Measure
from bickerbench._reports.sentences import describe_agreement
from bickerbench._results.summary import RunSummary


def add_rejudge(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="RUN|FILE", help="an id, `last`, or a file with prompt, reply and label columns")
    add("--judge", action="append", metavar="MODEL|checks", help="default: the run's; repeat it for a panel")
    add("--judge-examples", type=int, metavar="N", help="show N similar reviews, and measure what that gains")
    add("--column", dest="columns", action="append", metavar="OURS=THEIRS", help="a file's name for a column")
    add("--limit", type=int, metavar="N", help="judge a seeded sample of a file's rows")
    add_pace_arguments(parser)


def execute_rejudge(arguments: Namespace) -> Exit:
    settings = values_of(arguments, "judge", "judge_examples", "limit") | pace_settings(arguments)
    settings["columns"] = column_mapping(arguments.columns)
    return (_judge_file if is_file(arguments.source) else _judge_run)(arguments, settings)


def _judge_run(arguments: Namespace, settings: dict[str, Any]) -> Exit:
    results: list[Rejudging] = []

    def play(watcher: Watcher) -> RunSummary:
        results.append(result := rejudge(arguments.source, db=arguments.db, watcher=watcher, **settings))
        assert result.summary
        return result.summary

    def show(summary: RunSummary, arguments: Namespace) -> None:
        [result] = results
        if arguments.json:
            shown = {**vars(summary), "changed": result.changed, "measures": result.measures}
            print_results(shown, arguments, [summary.run], has_rounds=False)
            return
        print_run(summary, arguments)
        console().print(
            f"\nVerdicts that differ from the first run's: {result.changed:,} of {result.judged:,}."
        )
        _print_measures(result.measures)
        say(f"Compare the two with: {command_for(arguments, 'compare', summary.parent or '', summary.run)}")

    return follow(play, arguments, show=show)


def _judge_file(arguments: Namespace, settings: dict[str, Any]) -> Exit:
    again = "Run the same command to go on. The judge's stored replies are not paid for again."
    try:
        result = rejudge(arguments.source, db=arguments.db, watcher=_Progress(), **settings)
    except KeyboardInterrupt:
        say(again)
        raise
    if arguments.json:
        print_json({name: getattr(result, name) for name in ("status", "reason", "judged", "measures")})
    else:
        _print_measures(result.measures)
    if result.status != "finished":
        say(f"{result.reason} {again}", "yellow")
        return Exit.BAD_INPUT if result.status == "failed" else Exit.INCOMPLETE
    if any(measure.agreement.size for measure in result.measures):
        return Exit.OK
    say(
        "No reply got a verdict. Name a judge model that works with --judge, or add a `secret` column.",
        "yellow",
    )
    return Exit.INCOMPLETE


def _print_measures(found: Sequence[Measure]) -> None:
    out = console()
    for measure in found:
        out.print(plain(f"\n{measure.judge}: {measure.finds}, against {measure.on}", "bold"), soft_wrap=True)
        if measure.agreement.size:
            out.print(plain(describe_agreement(measure.agreement, measure.finds)), soft_wrap=True)
        if measure.unjudged:
            out.print(f"Left out, since the judge gave no verdict: {measure.unjudged:,}.")


class _Progress(Watcher):
    def __init__(self) -> None:
        self._said_at = time.monotonic()

    def noticed(self, notice: Notice) -> None:
        print_notices([notice])

    def waiting(self, reasons: Mapping[str, str]) -> None:
        if time.monotonic() - self._said_at >= LOG_EVERY_SECONDS:
            self._said_at = time.monotonic()
            say(" · ".join(f"{model}: {reason}" for model, reason in reasons.items()))
