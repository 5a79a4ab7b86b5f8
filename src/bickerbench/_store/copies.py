"""Copying rows from one database into another. Ids are random, so two histories never clash."""

from sqlalchemy import select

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
        found = reading.execute(select(runs).where(runs.c.id == run)).first()
        if found is None or not destination.add_new(writing, runs, found._asdict()):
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
        return sum(destination.add_new(writing, schema.saved_cases, row._asdict()) for row in sets)
