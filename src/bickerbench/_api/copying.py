"""Copying runs from one database into another."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._errors import InputError, NotFoundError
from bickerbench._store import copies
from bickerbench._store import runs as stored_runs
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.location import is_missing_file, locate, public_name


@dataclass(frozen=True, slots=True, kw_only=True)
class Copied:
    copied: Sequence[str]
    already_there: Sequence[str]  # left as the destination has them
    running: Sequence[str]  # left out, since they are not whole yet
    case_sets: int


def copy(runs: str | Sequence[str] | None = None, *, db: DatabaseLike = None, to: DatabaseLike) -> Copied:
    """Copy runs, whole, from `db` into `to`. With none named: all runs, and the saved sets of cases."""
    if not isinstance(db, Database) and is_missing_file(url := locate(db)):
        raise NotFoundError(f"There is no database at {public_name(url)} to copy from.", field="db")
    with opened(db) as source:
        if runs is None:
            chosen = stored_runs.list_runs(source)[0][::-1]
        else:
            named = [runs] if isinstance(runs, str) else runs
            chosen = [stored_runs.find_run(source, run) for run in named]
        with opened(to) as destination:
            if source.engine.url == destination.engine.url:
                raise InputError(f"{source.name} is both the source and the destination. Name another.")
            whole = dict.fromkeys(run.id for run in chosen if run.status != "running")
            is_new = {run: copies.copy_run(source, destination, run) for run in whole}
            return Copied(
                copied=[run for run in whole if is_new[run]],
                already_there=[run for run in whole if not is_new[run]],
                running=[run.id for run in chosen if run.status == "running"],
                case_sets=copies.copy_saved_cases(source, destination) if runs is None else 0,
            )
