"""Which tactics break which model."""

from bickerbench._reports.tactics import TargetTactics, load_tactics
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.runs import find_run


def tactics(run: str = "last", *, db: DatabaseLike = None) -> list[TargetTactics]:
    """For each target, in the run's order: how each tactic did, and how many agent tasks got done."""
    with opened(db) as database:
        return load_tactics(database, find_run(database, run))
