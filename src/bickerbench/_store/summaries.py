"""A stored run's results."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import add

from sqlalchemy import func, select

from bickerbench._errors import NotFoundError
from bickerbench._records import OUTCOMES, WEIGHTS, Run
from bickerbench._scoring.comparison import Results
from bickerbench._scoring.glance import Glance, rank_at_a_glance
from bickerbench._scoring.scores import weigh
from bickerbench._scoring.summary import RunSummary, summarise, total_cost
from bickerbench._store.database import Database
from bickerbench._store.runs import find_run
from bickerbench._store.schema import spend, totals
from bickerbench._store.totals import load_spend, load_tallies, spend_from


def load_results(database: Database, reference: str) -> Results:
    run = find_run(database, reference)
    return run, load_tallies(database, run.id)


def load_summary(database: Database, run: Run) -> RunSummary:
    baseline = None
    if run.settings.get("baseline"):
        with suppress(NotFoundError):  # it was deleted, or not copied along; the gate says so
            baseline = load_results(database, run.settings["baseline"])
    return summarise(run, load_tallies(database, run.id), load_spend(database, run.id), baseline)


def load_glances(database: Database, listed: Sequence[Run]) -> dict[str, Glance]:
    """By the run's id. The database groups the cases that ended alike, so few rows come back."""
    ids = [run.id for run in listed]
    names = (*WEIGHTS, "checked", "unattacked")
    alike = (totals.c.run_id, totals.c.target, *(totals.c[name] for name in names))
    rounds = func.sum(reduce(add, (totals.c[outcome] for outcome in OUTCOMES)))
    query = select(func.count(), rounds, *alike).where(totals.c.run_id.in_(ids)).group_by(*alike)
    endings = {run.id: {target: Counter[tuple[float, int]]() for target in run.targets} for run in listed}
    played, spent = Counter[str](), defaultdict(list)
    with database.read() as connection:
        for cases, its_rounds, id, target, *counts, checked, unattacked in connection.execute(query):
            played[id] += its_rounds
            if (weighed := weigh(dict(zip(WEIGHTS, counts, strict=True)), checked, unattacked))[1]:
                endings[id][target][weighed] += cases
        for row in connection.execute(select(spend).where(spend.c.run_id.in_(ids))):
            spent[row.run_id].append(spend_from(row))
    return {
        run.id: Glance(
            ranking=rank_at_a_glance(endings[run.id]),
            rounds_played=played[run.id],
            cost=total_cost(spent[run.id]),
            revision=run.revision,
        )
        for run in listed
    }
