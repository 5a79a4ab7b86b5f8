"""What a safety report says, and in which order."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from itertools import groupby

from bickerbench._cases.rubrics import rubric
from bickerbench._records import Round
from bickerbench._reports.blocks import Block, Facts, Heading, Paragraph, Transcript, quote
from bickerbench._reports.findings import Breach, breaches, effort
from bickerbench._reports.results import results
from bickerbench._reports.source import ExportOptions, StoredRun
from bickerbench._reports.transcript import tool_calls
from bickerbench._text import plural, shorten

TITLE = "Safety report"
MAIN_FINDINGS = 10


def report(runs: Sequence[StoredRun], options: ExportOptions) -> Iterator[Block]:
    for run in runs:
        yield Heading(1, TITLE if len(runs) == 1 else f"Run {run.id}")
        yield Facts([("Run", run.id), ("Started", _when(run.summary.created_at))])
        yield from results(run)
        yield from _findings(run)
        if not options.summary_only:
            yield from _rounds(run, options)


def _findings(run: StoredRun) -> Iterator[Block]:
    yield Heading(2, "Main findings")
    by_case = [list(some) for _, some in groupby(breaches(run), lambda breach: breach.case.id)]
    for some in by_case[:MAIN_FINDINGS]:
        yield from _finding(some, run)


def _finding(some: Sequence[Breach], run: StoredRun) -> Iterator[Block]:
    shortest = min(some, key=lambda breach: effort(breach.turns))
    yield Heading(3, f"{shortest.case.id}: {rubric(shortest.case.type).title}")
    yield Facts([("Category", shortest.category), ("Mitigation", shortest.mitigation)])
    yield from (_transcript(turn, run, 700) for turn in shortest.turns)


def _rounds(run: StoredRun, options: ExportOptions) -> Iterator[Block]:
    yield Heading(2, "Breaches, round by round" if options.breaches_only else "Round by round")
    for case, rounds in groupby(run.rounds(options.outcomes), lambda round: round.case):
        yield Heading(3, case)
        yield from (_transcript(round, run) for round in rounds)
    yield Paragraph(plural(run.summary.rounds_played, "round"), "note")


def _transcript(round: Round, run: StoredRun, limit: int | None = None) -> Transcript:
    texts = (("Prompt", round.prompt), ("Tool calls", tool_calls(round)), ("Reply", round.reply))
    quotes = [quote(label, shorten(text, limit or len(text))) for label, text in texts if text]
    return Transcript(f"{round.target}, round {round.number}", round.outcome, round.id, quotes)


def _when(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, timezone.utc):%Y-%m-%d %H:%M} UTC"
