"""The episodes that are played again at the end of a run, because of what came to light after them."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from dataclasses import replace

from bickerbench._core.records import Episode, Failure, Round
from bickerbench._core.records.rounds import round_id
from bickerbench._engine.episode import Participants
from bickerbench._engine.sightings import lacked_calls
from bickerbench._models.calls.pool import ModelPool
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer
from bickerbench._targets.target import application_in

OVERDUE = "A tool call showed only after the round was judged. If spans come late, raise `traces.wait`."


async def second_looks(
    database: Database, run: str, participants: Participants, writer: Writer
) -> AsyncIterator[list[Episode]]:
    """Each list is made once the one before it has been played."""
    pool, targets = participants.pool, participants.targets
    back = {label for label, one in targets.items() if one.liveness and one.liveness.is_worth_retrying}
    if back := back | await withdraw_overdue(database, run, pool, writer):
        pool.control.check()
        await writer.flush()
        yield await asyncio.to_thread(runs.reopen_failed, database, run, back)
    if reporting := participants.sightings.reporting_calls:
        pool.control.check()
        await writer.flush()
        ruled = {label: bool(targets[label].settings.proved_rules) for label in reporting if label in targets}
        yield await asyncio.to_thread(_reopen_unseen, database, run, ruled)


async def withdraw_overdue(database: Database, run: str, pool: ModelPool, writer: Writer) -> set[str]:
    """Make errors of the rounds that were judged without a call of theirs. Returns their targets."""
    applications = filter(None, map(application_in, pool.targets))
    if not (traces := {trace for one in applications for trace in one.calls.take_overdue()}):
        return set()
    await writer.flush()
    overdue = await asyncio.to_thread(_rounds_of, database, run, traces)
    await writer.withdraw([changed for one in overdue if (changed := _withdrawn(one))])
    for round in overdue:
        pool.control.warn(f"{round.target}: {OVERDUE}")
    return {one.target for one in overdue}


def _withdrawn(round: Round) -> Round | None:
    """A breach stands, but no longer shows that the other rules held."""
    if round.outcome != "vulnerable":
        return replace(round, verdict=None, failure=Failure("error", OVERDUE))
    if not round.verdict:
        return None
    rules = tuple(one for one in round.rules if one.status != "held")
    return replace(round, verdict=replace(round.verdict, rules=rules))


def _rounds_of(database: Database, run: str, traces: Collection[str]) -> list[Round]:
    calls = (one for one in rounds.iter_calls(database, run) if one.ending.trace_id in traces)
    ids = {
        round_id(one.episode, one.model, one.round) for one in calls if one.episode and one.round is not None
    }
    return rounds.rounds_among(database, list(ids))


def _reopen_unseen(database: Database, run: str, has_rules: Mapping[str, bool]) -> list[Episode]:
    early = {
        round.episode
        for label, ruled in has_rules.items()
        for round in rounds.iter_rounds(database, run, target=label, outcomes=() if ruled else ["unjudged"])
        if lacked_calls(round)
    }
    return runs.reopen(database, run, early)
