"""Writing stored runs to a file."""

from collections.abc import Iterable, Sequence
from os import PathLike

from bickerbench._api.output import replacing
from bickerbench._errors import InputError
from bickerbench._plugins import Plugins
from bickerbench._records import Notice, Run
from bickerbench._reports.source import ExportOptions, ReportedRun
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.runs import find_run, iter_runs


def export(
    runs: str | Sequence[str] | None,
    path: str | PathLike[str],
    *,
    format: str,
    db: DatabaseLike = None,
    breaches_only: bool = False,
    summary_only: bool = False,
) -> list[Notice]:
    """Export one run, several, or with None all of them. Returns warnings, such as of a missing font.

    The file is replaced only once the export has succeeded.
    """
    format = format.strip().lower()
    write = Plugins().load("formats", format)
    if summary_only and format in ("csv", "jsonl"):
        raise InputError(f"The {format} format has only rounds. For a summary, use pdf or html.")
    options = ExportOptions(breaches_only=breaches_only, summary_only=summary_only)
    with opened(db) as database:
        chosen = choose_runs(database, runs)
        with replacing(path, database) as file:
            # One at a time, so that what a run has cached goes when the next one comes.
            return list(write((ReportedRun(database, run) for run in chosen), file, options) or ())


def choose_runs(database: Database, runs: str | Sequence[str] | None) -> Iterable[Run]:
    """Each named run once, or with None all runs, newest first."""
    if runs is None:
        find_run(database, "last")  # which says so if there are none
        return iter_runs(database)
    found = [find_run(database, run) for run in ([runs] if isinstance(runs, str) else runs)]
    if not found:
        raise InputError("No run was chosen. Name a run, `last`, or all runs with --all.", field="runs")
    return list({run.id: run for run in found}.values())
