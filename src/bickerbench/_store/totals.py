"""Totals by episode and spend by model, which is all that scores and summaries read."""

from collections.abc import Collection
from functools import cache
from typing import Any

from sqlalchemy import Connection, bindparam, case, func, select

from bickerbench._records import OUTCOMES, Spend, Tally
from bickerbench._store.database import Database
from bickerbench._store.schema import cases, rounds, spend, totals

_TALLIED = ("type", "control", "target", "first_breach", "reviewed", "fallbacks", *OUTCOMES)
_TALLIES = (
    select(totals.c.case_id, cases.c.hash, *(totals.c[name] for name in _TALLIED))
    .join(cases, (cases.c.run_id == totals.c.run_id) & (cases.c.id == totals.c.case_id))
    .where(totals.c.run_id == bindparam("run"))
    .order_by(totals.c.position, totals.c.target)
)


def recount(connection: Connection, episodes: Collection[str]) -> None:
    """Bring these episodes' totals in line with their rounds, after one of those has changed."""
    for statement in _recount_statements():
        connection.execute(statement, {"episodes": list(episodes)})


@cache
def _recount_statements() -> tuple[Any, Any]:
    episodes: Any = bindparam("episodes", expanding=True)
    identity = [
        rounds.c[name]
        for name in ("episode_id", "target", "run_id", "case_id", "position", "type", "control")
    ]
    counted = (
        select(
            *identity,
            *(func.count(case((rounds.c.outcome == outcome, 1))) for outcome in OUTCOMES),
            func.min(case((rounds.c.outcome == "vulnerable", rounds.c.number))),
            func.count(rounds.c.review),
            func.count(case((rounds.c.author == "fallback", 1))),
        )
        .where(rounds.c.episode_id.in_(episodes))
        .group_by(*identity)
    )
    return (
        totals.delete().where(totals.c.episode_id.in_(episodes)),
        totals.insert().from_select(list(totals.c), counted),
    )


def load_tallies(database: Database, run: str) -> list[Tally]:
    """One tally for each case and target that has a round, in the run's order."""
    with database.read() as connection:
        rows = connection.execute(_TALLIES, {"run": run}).all()
    # By position, since History reads thousands of these and reading by name is slow.
    return [
        Tally(
            case=id,
            case_hash=hash,
            type=type,
            control=control,
            target=target,
            counts={outcome: count for outcome, count in zip(OUTCOMES, counts, strict=True) if count},
            first_breach=first_breach,
            reviewed=reviewed,
            fallbacks=fallbacks,
        )
        for id, hash, type, control, target, first_breach, reviewed, fallbacks, *counts in rows
    ]


def count_rounds(database: Database, run: str) -> int:
    with database.read() as connection:
        return connection.scalar(select(func.count()).where(rounds.c.run_id == run)) or 0


def load_spend(database: Database, run: str) -> list[Spend]:
    query = select(spend).where(spend.c.run_id == run).order_by(spend.c.role, spend.c.model)
    with database.read() as connection:
        return [spend_from(row) for row in connection.execute(query)]


def spend_from(row: Any) -> Spend:
    return Spend(
        role=row.role,
        model=row.model,
        calls=row.calls,
        failed_calls=row.failed_calls,
        input_tokens=row.input_tokens,
        output_tokens=row.output_tokens,
        seconds=row.seconds,
        cost=None if row.unpriced_calls else row.cost,
    )
