"""Queries for pages: each reads a screenful, or a sum, however large the run or the history."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, func, select

from bickerbench._core.codec import decode
from bickerbench._core.records import OUTCOMES, Case, CaseType, Outcome, Round
from bickerbench._stats.scores import is_breached
from bickerbench._store.damage import intact
from bickerbench._store.database import Database
from bickerbench._store.monitor_tables import monitor_alerts, monitor_slots, monitors
from bickerbench._store.rounds import read_rounds, select_rounds
from bickerbench._store.schema import cases, reviews, rounds, runs, totals
from bickerbench._store.totals import load_tallies, sum_of_rounds

CaseFilter = Literal["all", "breached", "errors", "differ", "reviewed"]
FIRST_CASES = 1000  # a run's order is a fair sample, so these tell what kinds it has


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


def find_positions(
    database: Database, run: str, *, show: CaseFilter, type: CaseType | None, search: str, target: str | None
) -> list[int]:
    """Of the cases that match."""
    played = select(totals.c.position).where(totals.c.run_id == run)
    if type:
        played = played.where(totals.c.type == type, ~totals.c.control)
    if target is not None:
        played = played.where(totals.c.target == target)
    found: list[set[int]] = []
    with database.read() as connection, intact(run, "a case"):
        if show != "all" or type:
            found.append(set(connection.scalars(played.group_by(totals.c.position).having(*_having(show)))))
        if words := search.lower().split():
            # A case is stored as ASCII JSON. That narrows the search, but holds the names of fields too.
            likely = (
                cases.c.data.icontains(json.dumps(one)[1:-1], autoescape=True)
                for one in words
                if one.isascii()
            )
            rows = connection.execute(
                select(cases.c.position, cases.c.data).where(cases.c.run_id == run, *likely)
            )
            texts = ((at, " ".join(_values_in(json.loads(data))).lower()) for at, data in rows)
            found.append({at for at, text in texts if all(word in text for word in words)})
    return sorted(set.intersection(*found)) if found else []


def _values_in(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _values_in(item)
    elif not isinstance(data, bool):
        yield str(data)


def cases_at(database: Database, run: str, positions: Sequence[int]) -> dict[int, Case]:
    query = select(cases.c.position, cases.c.data).where(
        cases.c.run_id == run, cases.c.position.in_(positions)
    )
    with database.read() as connection, intact(run, "a case"):
        return {row.position: decode(Case, row.data) for row in connection.execute(query)}


def has_families(database: Database, run: str) -> bool:
    drawn = select(cases.c.id).where(
        cases.c.run_id == run, cases.c.position < FIRST_CASES, cases.c.family != ""
    )
    return database.fetch(drawn.limit(1)).scalar() is not None


def position_of(database: Database, run: str, case_id: str) -> int:
    query = select(cases.c.position).where(cases.c.run_id == run, cases.c.id == case_id)
    return int(database.fetch(query).scalar_one())


def first_breaches(database: Database, run: str) -> dict[str, Counter[int]]:
    """For each target, how many of the cases in its score were first breached in each round."""
    found: dict[str, Counter[int]] = defaultdict(Counter)
    for tally in load_tallies(database, run):
        if tally.first_breach and not tally.control and is_breached(tally):
            found[tally.target][tally.first_breach] += 1
    return found


def count_rounds(database: Database, run: str, target: str | None, outcome: Outcome | None) -> int:
    query = select(sum_of_rounds([outcome] if outcome else OUTCOMES)).where(totals.c.run_id == run)
    return database.fetch(query if target is None else query.where(totals.c.target == target)).scalar() or 0


def rounds_with_tactic(
    database: Database,
    run: str,
    tactic: str,
    target: str | None,
    outcome: Outcome | None,
    *,
    limit: int,
    offset: int,
) -> tuple[list[Round], int]:
    """A page of them, and how many there are."""
    matches = [
        rounds.c.run_id == run,
        rounds.c.author != "model",
        rounds.c.tactics.contains(json.dumps(tactic), autoescape=True),
    ]
    matches += [rounds.c.target == target] if target else []
    matches += [rounds.c.outcome == outcome] if outcome else []
    total = database.fetch(select(func.count()).where(*matches)).scalar() or 0
    query = select_rounds(*matches).order_by(rounds.c.position, rounds.c.target, rounds.c.number)
    return read_rounds(database, query.limit(limit).offset(offset)), total


def paired_rounds(database: Database, run: str, limit: int) -> list[Round]:
    episodes = select(totals.c.episode_id).where(totals.c.run_id == run, totals.c.pairs > 0)
    query = select_rounds(rounds.c.episode_id.in_(episodes), rounds.c.gap.is_not(None))
    order = (
        rounds.c.outcome != "vulnerable",
        -func.abs(rounds.c.gap),
        rounds.c.position,
        rounds.c.target,
        rounds.c.number,
    )
    return read_rounds(database, query.order_by(*order).limit(limit))


def rounds_at(database: Database, run: str, position: int, target: str) -> list[Round]:
    query = select_rounds(rounds.c.run_id == run, rounds.c.position == position, rounds.c.target == target)
    return read_rounds(database, query.order_by(rounds.c.number))


def reviewed_among(database: Database, round_ids: Sequence[str]) -> list[str]:
    """Those of the rounds that have ever been reviewed."""
    query = select(reviews.c.round_id).where(reviews.c.round_id.in_(round_ids)).distinct()
    return list(database.fetch(query).scalars())


def history_cursor(database: Database) -> object:
    """A value that changes whenever any run, monitor or alert does."""
    sums = (
        select(func.count(), func.sum(runs.c.revision)),
        select(func.count(), func.sum(monitors.c.next_at)),
        select(func.count()).where(monitor_slots.c.state == "playing"),
    )
    return [str(database.fetch(query).one()) for query in sums], count_open_alerts(database)


def count_open_alerts(database: Database) -> int:
    return database.fetch(select(func.count()).where(monitor_alerts.c.state == "open")).scalar() or 0
