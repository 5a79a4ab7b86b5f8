"""Writing stored runs to a file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from bickerbench._plugins import Plugins
from bickerbench._reports.source import ExportOptions, StoredRun
from bickerbench._store import runs as stored_runs
from bickerbench._store.database import DatabaseLike, opened


def export(
    runs: str | Sequence[str] | None,
    path: str | PathLike[str],
    *,
    format: str,
    db: DatabaseLike = None,
    breaches_only: bool = False,
) -> None:
    """Export one run, several, or with None all of them."""
    write = Plugins().load("formats", format)
    with opened(db) as database:
        if runs is None:
            chosen = stored_runs.list_runs(database)[0]
        else:
            chosen = [
                stored_runs.find_run(database, run) for run in ([runs] if isinstance(runs, str) else runs)
            ]
        with Path(path).open("wb") as file:
            write(
                (StoredRun(database, run) for run in chosen), file, ExportOptions(breaches_only=breaches_only)
            )
