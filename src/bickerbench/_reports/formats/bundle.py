"""A bundle: one run with all its calls, for `verify` and `leaderboard`."""

from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._features.bundles.file import write_bundle
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> list[Notice]:
    run, *others = islice(runs, 2)
    if others or options.breaches_only or options.summary_only:
        raise InputError(
            "A bundle holds one whole run. Name one, and leave out any option that cuts it down."
        )
    write_bundle(run, file)
    if not any(target.secrets or target.system for target in run.settings.targets):
        return []
    return [Notice("warning", "The bundle holds your targets' system prompts and secrets. Mind who gets it.")]
