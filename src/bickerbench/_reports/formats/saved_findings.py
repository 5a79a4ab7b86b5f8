"""Findings saved for the pytest plug-in."""

from collections.abc import Iterable
from typing import BinaryIO

from bickerbench._core.records import Notice
from bickerbench._features.findings.saved import as_text
from bickerbench._reports.formats.one_run import only_run
from bickerbench._reports.sentences import how_much_was_tested
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> list[Notice]:
    run = only_run(runs, options, "A file of tests")
    file.write(as_text(run, how_much_was_tested(run.summary)).encode())
    return [
        Notice("warning", "The file holds working attacks and their cases. Keep it in a private repository.")
    ]
