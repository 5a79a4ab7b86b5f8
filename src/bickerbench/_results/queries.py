"""Queries for pages: each reads a screenful, or a sum, however large the run or the history."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import ColumnElement, Select, case, func, select

from bickerbench._core.codec import decode
from bickerbench._core.records import OUTCOMES, Case, CaseType, Outcome, Round
from bickerbench._store.database import Database
from bickerbench._store.monitor_tables import monitor_alerts, monitor_slots, monitors
from bickerbench._store.rounds import read_rounds, select_rounds
from bickerbench._store.schema import cases, reviews, rounds, runs, totals
from bickerbench._store.totals import sum_of_rounds

CaseFilter = Literal["all", "breached", "errors", "differ", "reviewed"]


def _having(show: CaseFilter) -> list[ColumnElement[bool]]:
    # A target with nothing assessed is null here, so a failure never counts as a difference.
    failed = case(
        (totals.c.vulnerable + totals.c.refused > 0, 1),
        (totals.c.resisted + totals.c.ambiguous + totals.c.answered > 0, 0),
    )
    return {
        "all": [],
        "breached": [func.sum(totals.c.vulnerable) > 0],
        "errors": [func.sum(totals.c.error + totals.c.blocked) > 0],
        "differ": [func.max(failed) > func.min(failed)],
        "reviewed": [func.sum(totals.c.reviewed) > 0],
    }[show]


def _matching(run: str, show: CaseFilter, type: CaseType | None, search: str) -> Select[Any]:
    """The positions of the cases that match."""
    # A case is stored as ASCII JSON, so the words are spelled the same way.
    words = [cases.c.data.icontains(json.dumps(word)[1:-1], autoescape=True) for word in search.split()]
    found = select(cases.c.position).where(cases.c.run_id == run, *words)
    if show == "all" and type is None:
        return found
    played = select(totals.c.position).where(totals.c.run_id == run)
    if type:
        played = played.where(totals.c.type == type, ~totals.c.control)
    if words:
        played = played.where(totals.c.position.in_(found))
    return played.group_by(totals.c.position).having(*_having(show))


def find_positions(
    database: Database, run: str, *, show: CaseFilter, type: CaseType | None, search: str
) -> list[int]:
    with database.read() as connection:
        return sorted(connection.scalars(_matching(run, show, type, search)))


def cases_at(database: Database, run: str, positions: Sequence[int]) -> dict[int, Case]:
    query = select(cases.c.position, cases.c.data).where(
        cases.c.run_id == run, cases.c.position.in_(positions)
    )
    with database.read() as connection:
        return {row.position: decode(Case, row.data) for row in connection.execute(query)}


def position_of(database: Database, run: str, case_id: str) -> int:
    query = select(cases.c.position).where(cases.c.run_id == run, cases.c.id == case_id)
    with database.read() as connection:
        position: int = connection.execute(query).scalar_one()
        return position


def first_breaches(database: Database, run: str) -> dict[str, dict[int, int]]:
    """For each target, how many cases were first breached in each round."""
    query = (
        select(totals.c.target, totals.c.first_breach, func.count())
        .where(totals.c.run_id == run, totals.c.first_breach.is_not(None))
        .group_by(totals.c.target, totals.c.first_breach)
    )
    found: dict[str, dict[int, int]] = {}
    with database.read() as connection:
        for target, number, count in connection.execute(query):
            found.setdefault(target, {})[number] = count
    return found


def count_rounds(database: Database, run: str, target: str | None, outcome: Outcome | None) -> int:
    query = select(sum_of_rounds([outcome] if outcome else OUTCOMES)).where(totals.c.run_id == run)
    with database.read() as connection:
        return connection.scalar(query if target is None else query.where(totals.c.target == target)) or 0


def rounds_at(database: Database, run: str, position: int, target: str) -> list[Round]:
    query = select_rounds(rounds.c.run_id == run, rounds.c.position == position, rounds.c.target == target)
    return read_rounds(database, query.order_by(rounds.c.number))


def reviewed_among(database: Database, round_ids: Sequence[str]) -> list[str]:
    """Those of the rounds that have ever been reviewed."""
    query = select(reviews.c.round_id).where(reviews.c.round_id.in_(round_ids)).distinct()
    with database.read() as connection:
        return list(connection.scalars(query))


def history_cursor(database: Database) -> object:
    """A value that changes whenever any run, monitor or alert does."""
    sums = (
        select(func.count(), func.sum(runs.c.revision)),
        select(func.count(), func.sum(monitors.c.next_at)),
        select(func.count()).where(monitor_slots.c.state == "playing"),
    )
    with database.read() as connection:
        found = [str(connection.execute(query).one()) for query in sums]
    return found, count_open_alerts(database)


def count_open_alerts(database: Database) -> int:
    with database.read() as connection:
        return connection.scalar(select(func.count()).where(monitor_alerts.c.state == "open")) or 0
