"""A stored run's results."""

from contextlib import suppress

from bickerbench._errors import NotFoundError
from bickerbench._records import Run
from bickerbench._scoring.comparison import Results
from bickerbench._scoring.summary import RunSummary, summarise
from bickerbench._store.database import Database
from bickerbench._store.runs import find_run
from bickerbench._store.totals import load_spend, load_tallies


def load_results(database: Database, reference: str) -> Results:
    run = find_run(database, reference)
    return run, load_tallies(database, run.id)


def load_summary(database: Database, run: Run) -> RunSummary:
    baseline = None
    if run.settings.get("baseline"):
        with suppress(NotFoundError):  # it was deleted, or not copied along; the gate says so
            baseline = load_results(database, run.settings["baseline"])
    return summarise(run, load_tallies(database, run.id), load_spend(database, run.id), baseline)
