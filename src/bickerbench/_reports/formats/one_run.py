"""For formats that hold one whole run."""

from collections.abc import Iterable
from itertools import islice

from bickerbench._core.errors import InputError
from bickerbench._results.reader import ExportOptions, ReportedRun


def only_run(runs: Iterable[ReportedRun], options: ExportOptions, what: str) -> ReportedRun:
    run, *others = islice(runs, 2)
    if others or options.breaches_only or options.summary_only:
        raise InputError(f"{what} holds one whole run. Name one, and leave out any option that cuts it down.")
    return run
