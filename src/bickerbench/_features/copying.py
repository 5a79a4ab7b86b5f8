"""Copying runs from one database into another."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Table, select

from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._store import runs as stored_runs, schema
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.location import is_missing_file, locate, public_name
from bickerbench._store.soundness import require_sound_pages, require_sound_run


@dataclass(frozen=True, slots=True, kw_only=True)
class Copied:
    copied: Sequence[str]
    already_there: Sequence[str]  # left as the destination has them
    running: Sequence[str]  # left out, since they are not whole yet
    case_sets: int


def copy(runs: str | Sequence[str] | None = None, *, db: DatabaseLike = None, to: DatabaseLike) -> Copied:
    """Copy runs, whole, from `db` into `to`. With none named: all, with saved cases and acceptances."""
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
            require_sound_pages(destination)
            for run in whole:
                require_sound_run(source, run)
            is_new = {run: copy_run(source, destination, run) for run in whole}
            case_sets = 0
            if runs is None:
                case_sets = copy_rows(source, destination, schema.saved_cases)
                copy_rows(source, destination, schema.acceptances)
            return Copied(
                copied=[run for run in whole if is_new[run]],
                already_there=[run for run in whole if not is_new[run]],
                running=[run.id for run in chosen if run.status == "running"],
                case_sets=case_sets,
            )


# Everything that makes up a run, apart from its own row. Leases, queues and monitors stay where they are.
RUN_TABLES = (
    schema.cases,
    schema.episodes,
    schema.calls,
    schema.rounds,
    schema.verdicts,
    schema.reviews,
    schema.audit_draws,
    schema.totals,
    schema.spend,
    schema.snapshots,
    schema.application_runs,
)
_CHUNK = 500


def copy_run(source: Database, destination: Database, run: str) -> bool:
    """All of the run or none of it. False if the destination has it already."""
    runs = schema.runs
    with destination.write() as writing, source.snapshot() as reading:
        found = reading.execute(select(runs).where(runs.c.id == run)).first()
        if found is None or not destination.add_new(writing, runs, found._asdict()):
            return False
        its = select(schema.application_runs.c.application_id).where(schema.application_runs.c.run_id == run)
        for record in reading.execute(
            select(schema.applications).where(schema.applications.c.id.in_(its))
        ).all():
            destination.add_new(writing, schema.applications, {"id": record.id, "name": record.name})
        for table in RUN_TABLES:
            query = select(table).where(table.c.run_id == run).execution_options(yield_per=_CHUNK)
            for rows in reading.execute(query).partitions():
                with destination.explained():  # or the error would name the source
                    writing.execute(table.insert(), [row._asdict() for row in rows])
    return True


def copy_rows(source: Database, destination: Database, table: Table) -> int:
    """Those whose keys are free. Returns how many."""
    with destination.write() as writing, source.snapshot() as reading:
        rows = reading.execute(select(table).execution_options(yield_per=1))
        return sum(destination.add_new(writing, table, row._asdict()) for row in rows)
