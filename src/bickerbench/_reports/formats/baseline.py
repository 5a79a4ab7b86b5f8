"""A baseline: a run's findings and totals, with no prompt, reply or secret."""

from collections.abc import Iterable
from dataclasses import replace
from typing import BinaryIO

from bickerbench._findings.baselines import as_text, baseline_of
from bickerbench._reports.formats.one_run import only_run
from bickerbench._reports.sentences import how_much_was_tested
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> None:
    run = only_run(runs, options, "A baseline")
    baseline = replace(
        baseline_of(run.database, run.record, for_a_file=True), tested=how_much_was_tested(run.summary)
    )
    file.write(as_text(baseline).encode())
