"""Leases on waiting rounds, so that two reviewers are not handed the same one."""

import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import select

from bickerbench._records import Round
from bickerbench._store.database import Database
from bickerbench._store.rounds import QUEUE_ORDER, round_from, select_waiting
from bickerbench._store.schema import WAITING, review_leases, rounds
from bickerbench._text import printable


def lease_round(
    database: Database, holder: str, run: str | None, skip: Collection[str], seconds: float
) -> Round | None:
    """The first waiting round that nobody else holds. The holder's earlier lease is given up."""
    now, leases = time.time(), review_leases.c
    columns = rounds.c.id, rounds.c.run_id, rounds.c.data, rounds.c.review
    wanted = rounds.c.id.not_in([printable(id) for id in skip])
    held = select(leases.round_id).where(leases.holder == holder, *([leases.run_id == run] if run else []))
    own = select(*columns).where(WAITING, wanted, rounds.c.id == held.limit(1).scalar_subquery())
    free = select_waiting(run, *columns).where(wanted, rounds.c.id.not_in(select(leases.round_id)))
    with database.write() as connection:
        row: Any = connection.execute(own).first()  # so that reloading the page shows the same round
        connection.execute(
            review_leases.delete().where((leases.holder == holder) | (leases.expires_at < now))
        )
        while row := row or connection.execute(free.order_by(*QUEUE_ORDER).limit(1)).first():
            lease = {"round_id": row.id, "run_id": row.run_id, "holder": holder, "expires_at": now + seconds}
            if database.add_new(connection, review_leases, lease):
                return round_from(row)
            row = None  # on PostgreSQL another reviewer can get there first
    return None
