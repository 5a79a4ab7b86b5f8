"""Reviewed rounds, across runs."""

from sqlalchemy import func, select

from bickerbench._records import Round
from bickerbench._store.database import Database
from bickerbench._store.rounds import round_from
from bickerbench._store.schema import reviews, rounds


def reviewed_rounds(database: Database, *, run: str | None = None, limit: int | None = None) -> list[Round]:
    """The rounds on which a review stands, the latest reviewed first."""
    latest = select(reviews.c.round_id, func.max(reviews.c.created_at).label("at")).group_by(
        reviews.c.round_id
    )
    given = (latest.where(reviews.c.run_id == run) if run else latest).subquery()
    query = (
        select(rounds.c.data, rounds.c.review)
        .join(given, given.c.round_id == rounds.c.id)
        .where(rounds.c.review.is_not(None))
        .order_by(given.c.at.desc(), rounds.c.id)
        .limit(limit)
    )
    with database.read() as connection:
        return [round_from(row) for row in connection.execute(query)]
