"""Writing stored runs to a file."""

from collections.abc import Sequence
from os import PathLike

from bickerbench._core.errors import InputError
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Notice
from bickerbench._results.database import DatabaseLike, opened
from bickerbench._results.history import choose_runs
from bickerbench._results.output import replacing
from bickerbench._results.reader import ExportOptions, ReportedRun, inputs_of


def export(
    runs: str | Sequence[str] | None,
    path: str | PathLike[str],
    *,
    format: str,
    db: DatabaseLike = None,
    breaches_only: bool = False,
    summary_only: bool = False,
    detail: bool = False,
    full: bool = False,
    by_finding: bool = False,
    show_secrets: bool = False,
) -> list[Notice]:
    """Export one run, several, or with None all of them. Returns warnings, such as of a missing font.

    A PDF is the two-page report, unless it is asked for its `detail`, its breaches, or in `full`.
    The file is replaced only once the export has succeeded. The targets' `secrets` and `known_system` are
    masked in it, unless `show_secrets` is set.
    """
    format = format.strip().lower()
    write = Plugins().load("formats", format)
    if full and (summary_only or detail):
        raise InputError("A full report has every round. Ask for that, or for a shorter one.", field="full")
    summary_only = summary_only or detail or (format == "pdf" and not (full or breaches_only))
    if summary_only and format in ("csv", "jsonl"):
        raise InputError(f"The {format} format has only rounds. For a summary, use pdf or html.")
    options = ExportOptions(
        breaches_only=breaches_only, summary_only=summary_only, detail=detail, by_finding=by_finding
    )
    with opened(db) as database:
        chosen = choose_runs(database, runs)
        # A new baseline is meant to take the place of the one that the run was held against.
        inputs = inputs_of(database, choose_runs(database, runs), with_baseline=format != "baseline")
        with replacing(path, database, inputs) as file:
            # One at a time, so that what a run has cached goes when the next one comes.
            return list(
                write((ReportedRun(database, run, masked=not show_secrets) for run in chosen), file, options)
                or ()
            )
