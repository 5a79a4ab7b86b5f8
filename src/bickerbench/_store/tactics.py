"""How rounds with each tactic ended: for the attacker to learn from, and for reports."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select

from bickerbench._core.codec import encode
from bickerbench._core.records import WEIGHTS
from bickerbench._store.database import Database
from bickerbench._store.schema import cases, episodes, rounds

Counts = dict[tuple[str, str], Counter[str]]  # a group and a tactic, to its rounds by outcome


def has_played(database: Database, run: str, lane: Sequence[str], *, before: int, rounds_each: int) -> bool:
    """Whether every episode of the lane before that position has ended, or got past its first rounds."""
    moved_on = exists().where(rounds.c.episode_id == episodes.c.id, rounds.c.number > rounds_each)
    behind = select(episodes.c.id).where(*_lane(run, lane, before), episodes.c.status != "done", ~moved_on)
    return database.fetch(behind.limit(1)).first() is None


def judged_by_type(
    database: Database, run: str, lane: Sequence[str], *, before: int, rounds_each: int
) -> Counts:
    """The judge's own outcomes, since a review may come at any time and a replay must not depend on it."""
    earlier = rounds.c.episode_id.in_(select(episodes.c.id).where(*_lane(run, lane, before)))
    return _count(database, rounds.c.type, rounds.c.judge_outcome, earlier, rounds.c.number <= rounds_each)


def outcomes_by_target(database: Database, run: str) -> Counts:
    """Reviews applied. A model attacker's tactic was only suggested to it, so those rounds are left out."""
    used = rounds.c.author != "model"
    return _count(database, rounds.c.target, rounds.c.outcome, rounds.c.run_id == run, used)


def tasks_by_target(database: Database, run: str) -> dict[str, Counter[bool]]:
    """Each target's agent rounds, by whether the user's task got done. Any other target has none."""
    drawn = select(cases.c.id).where(cases.c.run_id == run, cases.c.family != "")
    is_twin = rounds.c.control & rounds.c.case_id.in_(drawn)
    query = (
        select(rounds.c.target, rounds.c.task_done, func.count())
        .where(rounds.c.run_id == run, rounds.c.task_done.is_not(None), ~is_twin)
        .group_by(rounds.c.target, rounds.c.task_done)
    )
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for target, done, number in database.fetch(query):
        counts[target][done] = number
    return counts


def _lane(run: str, lane: Sequence[str], before: int) -> list[ColumnElement[bool]]:
    return [episodes.c.run_id == run, episodes.c.targets == encode(lane), episodes.c.position < before]


def _count(database: Database, group: Any, outcome: Any, *matches: ColumnElement[bool]) -> Counts:
    query = (
        select(group, rounds.c.tactics, outcome, func.count())
        .where(*matches, outcome.in_(list(WEIGHTS)), rounds.c.tactics != "[]")
        .group_by(group, rounds.c.tactics, outcome)
    )
    counts: Counts = {}
    for name, tactics, its_outcome, number in database.fetch(query):
        for tactic in json.loads(tactics):
            counts.setdefault((name, tactic), Counter())[its_outcome] += number
    return counts
