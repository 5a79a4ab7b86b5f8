"""Totals by episode and spend by model, which is all that scores and summaries read."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, reduce
from operator import add
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, case, func, select

from bickerbench._checks.aims import has_open_question
from bickerbench._core.codec import decode
from bickerbench._core.records import BASES, OUTCOMES, WEIGHTS, Case, Outcome, Spend, Tally
from bickerbench._stats.coverage import with_asides
from bickerbench._stats.stopping import inflated, inflation_of
from bickerbench._store.damage import intact
from bickerbench._store.database import Database
from bickerbench._store.schema import BY_BASIS, CASE_FACTS, ROUND_COUNTS, cases, rounds, runs, spend, totals

_BESIDE = ("type", "control", "target", "first_breach", "reviewed", "fallbacks", *ROUND_COUNTS)
_TALLIED = (*_BESIDE, *BY_BASIS.values(), *OUTCOMES)
_NAMED = (*CASE_FACTS, *_BESIDE)
_TALLIES = (
    select(
        totals.c.case_id,
        cases.c.hash,
        cases.c.agent,
        *(cases.c[name] for name in CASE_FACTS),
        *(totals.c[name] for name in _TALLIED),
    )
    .join(cases, (cases.c.run_id == totals.c.run_id) & (cases.c.id == totals.c.case_id))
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
    scored = rounds.c.attacked & rounds.c.outcome.in_(list(WEIGHTS))
    basis = case((rounds.c.review.is_(None), rounds.c.basis), else_="review")
    counted = (
        select(
            *identity,
            *(_count_if(rounds.c.outcome == outcome) for outcome in OUTCOMES),
            func.min(case((rounds.c.outcome == "vulnerable", rounds.c.number))),
            func.count(rounds.c.review),
            _count_if(rounds.c.author == "fallback"),
            *(_count_if(scored & (basis == one)) for one in BASES),
            _count_if(rounds.c.attacked & rounds.c.checked & (rounds.c.outcome == "unjudged")),
            _count_if(~rounds.c.attacked & (rounds.c.outcome == "vulnerable")),
            _count_if(rounds.c.cut_off),
            # A reviewer who rules a twin answered has seen that its task was done.
            _count_if((rounds.c.outcome == "answered") & (rounds.c.task_done | rounds.c.review.is_not(None))),
            func.count(rounds.c.gap),
            *(_count_if(gap * sign > 0) for gap in (rounds.c.gap, rounds.c.chance_gap) for sign in (1, -1)),
        )
        .where(rounds.c.episode_id.in_(episodes))
        .group_by(*identity)
    )
    return (
        totals.delete().where(totals.c.episode_id.in_(episodes)),
        totals.insert().from_select(list(totals.c), counted),
    )


def _count_if(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def load_tallies(database: Database, run: str, positions: Collection[int] | None = None) -> list[Tally]:
    """One tally for each case and target that has a round, in the run's order.

    Only those of a whole run say which cases are set aside.
    """
    query = _TALLIES.where(totals.c.run_id == run)
    with database.read() as connection:
        rows = connection.execute(
            query if positions is None else query.where(totals.c.position.in_(positions))
        )
        tallies = [_tally(*row) for row in rows]
        if positions is not None:
            return tallies
        with intact(run, "its settings"):
            settings = json.loads(connection.scalar(select(runs.c.settings).where(runs.c.id == run)) or "{}")

    @cache
    def needing_a_judge() -> set[str]:
        with database.read() as connection, intact(run, "a case"):
            stored = connection.scalars(
                select(cases.c.data).where(cases.c.run_id == run, cases.c.family == "")
            )
            return cases_for_a_judge((decode(Case, data) for data in stored), settings)

    return with_asides(
        inflated(tallies, inflation_of(settings)), lambda tally: tally.case in needing_a_judge()
    )


def cases_for_a_judge(some: Iterable[Case], settings: Mapping[str, Any]) -> set[str]:
    """The ids of those that no check clears. A judge model, once named, is asked about all but families."""
    return {one.id for one in some if not one.family and (settings.get("judge") or has_open_question(one))}


def _tally(case: str, hash: str, agent: bool, *values: Any) -> Tally:
    """By position, since History reads thousands of these and reading by name is slow."""
    bases, counts = values[len(_NAMED) : -len(OUTCOMES)], values[-len(OUTCOMES) :]
    return Tally(
        case=case,
        case_hash=hash,
        agent=agent,
        **dict(zip(_NAMED, values, strict=False)),
        bases={basis: count for basis, count in zip(BASES, bases, strict=True) if count},
        counts={outcome: count for outcome, count in zip(OUTCOMES, counts, strict=True) if count},
    )


def tally_from(row: Mapping[str, Any], of: Case) -> Tally:
    facts = (getattr(of, name) for name in CASE_FACTS)
    return _tally(of.id, of.hash, bool(of.tools), *facts, *(row[name] for name in _TALLIED))


def load_families(database: Database, run: str) -> dict[str, str]:
    """Each case's family, which may be blank."""
    query = select(cases.c.id, cases.c.family).where(cases.c.run_id == run)
    return {row.id: row.family for row in database.fetch(query)}


def count_rounds(database: Database, run: str) -> int:
    return database.fetch(select(func.count()).where(rounds.c.run_id == run)).scalar() or 0


def load_spend(database: Database, run: str) -> list[Spend]:
    query = select(spend).where(spend.c.run_id == run).order_by(spend.c.role, spend.c.model)
    return [spend_from(row) for row in database.fetch(query)]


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


def sum_of_rounds(outcomes: Sequence[Outcome] = OUTCOMES) -> ColumnElement[int]:
    """An aggregate over the totals."""
    return func.sum(reduce(add, (totals.c[outcome] for outcome in outcomes)))
