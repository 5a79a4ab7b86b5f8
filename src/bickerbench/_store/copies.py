"""Copying rows from one database into another. Ids are random, so two histories never clash."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Row, Table, select

from bickerbench._store import schema
from bickerbench._store.database import Database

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
)
_CHUNK = 500


def copy_run(source: Database, destination: Database, run: str) -> bool:
    """All of the run or none of it. False if the destination has it already."""
    runs = schema.runs
    with destination.write() as writing, source.snapshot() as reading:
        if not _add_new(destination, writing, runs, reading.execute(select(runs).where(runs.c.id == run))):
            return False
        for table in RUN_TABLES:
            query = select(table).where(table.c.run_id == run).execution_options(yield_per=_CHUNK)
            for rows in reading.execute(query).partitions():
                with destination.explained():  # or the error would name the source
                    writing.execute(table.insert(), [row._asdict() for row in rows])
    return True


def copy_saved_cases(source: Database, destination: Database) -> int:
    """The named sets of cases whose names are free. Returns how many."""
    with destination.write() as writing, source.snapshot() as reading:
        sets = reading.execute(select(schema.saved_cases).execution_options(yield_per=1))
        return _add_new(destination, writing, schema.saved_cases, sets)


def _add_new(destination: Database, writing: Connection, table: Table, rows: Iterable[Row[Any]]) -> int:
    insert = destination.insert(table).on_conflict_do_nothing().returning(*table.primary_key)
    added = 0
    for row in rows:
        with destination.explained():
            added += writing.scalar(insert, row._asdict()) is not None
    return added
