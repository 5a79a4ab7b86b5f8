"""Health and counts over the whole database, for a load balancer and for Prometheus."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from sqlalchemy import func, select

from bickerbench._core.errors import StoreError
from bickerbench._core.records import OUTCOMES, Outcome, RunStatus, Spend
from bickerbench._store import schema
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.queue import count_workers
from bickerbench._store.rounds import count_waiting
from bickerbench._store.runs import abandoned_runs
from bickerbench._store.totals import spend_from


@dataclass(frozen=True, slots=True, kw_only=True)
class Metrics:
    """All are gauges, since deleting a run lowers them."""

    runs: Mapping[RunStatus, int]
    rounds: Mapping[Outcome, int]
    spend: Sequence[Spend]  # by role and model
    awaiting_review: int
    queued_episodes: int  # that workers have yet to finish
    workers: int


def load_metrics(database: Database) -> Metrics:
    runs, spend, episodes = schema.runs.c, schema.spend.c, schema.episodes.c
    by_status = select(runs.status, func.count().label("runs")).group_by(runs.status)
    by_outcome = select(*(func.sum(schema.totals.c[outcome]) for outcome in OUTCOMES))
    sums = [func.sum(one).cast(one.type).label(one.name) for one in spend if not one.primary_key]
    by_model = select(spend.role, spend.model, *sums).group_by(spend.role, spend.model)
    queued = select(func.count()).where(
        episodes.run_id.in_(select(schema.queued_runs.c.run_id)), episodes.status == "pending"
    )
    abandoned, awaiting = len(abandoned_runs(database)), count_waiting(database)
    workers = count_workers(database)
    with database.read() as connection:
        statuses = Counter({row.status: row.runs for row in connection.execute(by_status)})
        statuses.update(running=-abandoned, stopped=abandoned)
        outcomes = connection.execute(by_outcome).one()
        return Metrics(
            runs={status: statuses[status] for status in get_args(RunStatus)},
            rounds={outcome: count or 0 for outcome, count in zip(OUTCOMES, outcomes, strict=True)},
            spend=[spend_from(row) for row in connection.execute(by_model.order_by(spend.role, spend.model))],
            awaiting_review=awaiting,
            queued_episodes=connection.scalar(queued) or 0,
            workers=workers,
        )


def is_healthy(*, db: DatabaseLike = None) -> bool:
    """Whether the database answers."""
    try:
        with opened(db) as database:
            database.fetch(select(schema.version))
    except StoreError:
        return False
    return True
