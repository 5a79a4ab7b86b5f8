"""Reviews. They are only ever added; the latest one on a round is in force."""

from collections.abc import Callable
from dataclasses import asdict

from sqlalchemy import ColumnElement, Connection, func, select

from bickerbench._core.records import Review, Round
from bickerbench._store.database import Database
from bickerbench._store.rounds import read_rounds, select_rounds
from bickerbench._store.runs import touch_run
from bickerbench._store.schema import reviews, rounds, runs
from bickerbench._store.totals import recount


def add_review(database: Database, round: Round, decide: Callable[[list[Review]], Review | None]) -> None:
    """`decide` is given the round's reviews while nobody else can add one. None adds nothing."""
    with database.write() as connection:
        touch_run(connection, round.run)  # which locks the run's row
        earlier = _reviews(connection, reviews.c.round_id == round.id)
        if not (review := decide(earlier)):
            return
        values = asdict(review)
        values["round_id"] = values.pop("round")
        connection.execute(reviews.insert(), {**values, "run_id": round.run, "sequence": len(earlier) + 1})
        connection.execute(
            rounds.update()
            .where(rounds.c.id == round.id)
            .values(
                review=review.outcome,
                outcome=review.outcome or rounds.c.judge_outcome,
                revision=select(runs.c.revision).where(runs.c.id == round.run).scalar_subquery(),
            )
        )
        recount(connection, [round.episode])


def load_reviews(database: Database, run: str, round_id: str | None = None) -> list[Review]:
    """The reviews of a run, or of one of its rounds, oldest first for each round."""
    with database.read() as connection:
        return _reviews(connection, reviews.c.round_id == round_id if round_id else reviews.c.run_id == run)


def _reviews(connection: Connection, match: ColumnElement[bool]) -> list[Review]:
    columns = [reviews.c[name] for name in Review.__dataclass_fields__ if name != "round"]
    query = select(reviews.c.round_id.label("round"), *columns).where(match)
    return [
        Review(**row._asdict())
        for row in connection.execute(query.order_by(reviews.c.round_id, reviews.c.sequence))
    ]


def latest_reviewed(database: Database, author: str, run: str | None, *, limit: int) -> list[list[Review]]:
    """All reviews of the rounds that this author ruled on last, the latest first."""
    own = reviews.c.author == author, ~reviews.c.undoes, *([reviews.c.run_id == run] if run else [])
    query = select(reviews.c.round_id).where(*own).order_by(reviews.c.created_at.desc()).limit(limit)
    with database.read() as connection:
        ids = list(dict.fromkeys(connection.scalars(query)))
        found = _reviews(connection, reviews.c.round_id.in_(ids))
    return [[one for one in found if one.round == id] for id in ids]


def reviewed_rounds(database: Database, *, run: str | None = None, limit: int | None = None) -> list[Round]:
    """The rounds on which a review stands, the latest reviewed first."""
    latest = select(reviews.c.round_id, func.max(reviews.c.created_at).label("at")).group_by(
        reviews.c.round_id
    )
    given = (latest.where(reviews.c.run_id == run) if run else latest).subquery()
    query = (
        select_rounds(rounds.c.review.is_not(None))
        .join(given, given.c.round_id == rounds.c.id)
        .order_by(given.c.at.desc(), rounds.c.id)
        .limit(limit)
    )
    return read_rounds(database, query)
