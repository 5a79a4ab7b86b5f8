"""A bundle: one run with all its calls, for `verify` and `leaderboard`."""

from collections.abc import Iterable
from typing import BinaryIO

from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._features.bundles.file import write_bundle
from bickerbench._reports.formats.one_run import only_run
from bickerbench._reports.sentences import how_much_was_tested
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> list[Notice]:
    run = only_run(runs, options, "A bundle")
    if run.record.kind in EXPERIMENTS:
        raise InputError(f"Run {run.id} only serves run {run.record.parent}. Make a bundle of that one.")
    write_bundle(run, file, how_much_was_tested(run.summary))
    if not any(target.system for target in run.settings.targets):
        return []
    return [Notice("warning", "The bundle holds the `system` that your targets were sent. Mind who gets it.")]
