"""A worker's hold on episodes. Each claim raises the episode's epoch, and each commit checks it."""

import asyncio
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ARRAY, Integer, Text, any_, bindparam, exists, func, literal_column, select

from bickerbench._core.codec import decode
from bickerbench._core.errors import Halt
from bickerbench._core.records import Call, Case, Episode
from bickerbench._features.cluster.jobs import RetryingConnector
from bickerbench._store.batch import Batch, Committer, adding_spend, spend_rows
from bickerbench._store.database import Database
from bickerbench._store.packing import call_row
from bickerbench._store.runs import episode_from
from bickerbench._store.schema import calls, cases, episodes, spend, totals
from bickerbench._store.statements import Prepared, as_json, insert_from_json
from bickerbench._store.writer import Writer

# A commit costs the same CPU for one call as for several, so a call waits this share of its own time.
GATHER_SHARE, LONGEST_GATHER_SECONDS = 0.04, 0.05

_HAS_ROWS = exists().where(
    calls.c.run_id == episodes.c.run_id, calls.c.episode_id == episodes.c.id
) | exists().where(totals.c.episode_id == episodes.c.id)
_CLAIMED = (
    episodes.update()
    .where(episodes.c.id == bindparam("episode"), episodes.c.owner == bindparam("job"))
    .where(episodes.c.status == "pending")
    .values(epoch=episodes.c.epoch + 1)
    .returning(episodes)
    .cte()
)
_CLAIM = (
    select(_CLAIMED, cases.c.data, _HAS_ROWS.label("has_rows"))
    .join_from(_CLAIMED, episodes, episodes.c.id == _CLAIMED.c.id)
    .join(cases, (cases.c.run_id == episodes.c.run_id) & (cases.c.id == episodes.c.case_id))
)
# The row locks make a claim wait for a commit that is under way, so the new owner reads all of it.
_EPOCHS = (
    select(episodes.c.id, episodes.c.epoch)
    .where(episodes.c.id == any_(bindparam("ids", type_=ARRAY(Text))))
    .order_by(episodes.c.id)
    .with_for_update()
)


class ClaimsWriter(Writer):
    """Writes the episodes that this worker holds, and waits out a database that is down."""

    linger_seconds = 2.0

    def __init__(self, database: Database, run: str, connector: RetryingConnector) -> None:
        super().__init__(database, run)
        self._connector = connector
        self._store_calls = Prepared(database.engine.dialect, _storing_calls(database))
        self._held: dict[str, int] = {}
        self._committer = _ClaimsCommitter(database, run, self._held)
        self._gathered = asyncio.Event()
        self._gathered.set()

    async def claim(self, episode: str, job: int) -> Episode | None:
        """None if the episode is done, or has been given to another job."""
        return await asyncio.wrap_future(self._thread.submit(self._claim, episode, job))

    def _claim(self, episode: str, job: int) -> Episode | None:
        with self._database.read() as connection:  # one statement, which commits itself
            row = connection.execute(_CLAIM, {"episode": episode, "job": str(job)}).first()
        if row is None:
            return None
        self._held[episode] = row.epoch
        # An earlier owner's last commit may be newer than what that statement saw.
        return episode_from(row, decode(Case, row.data), started=row.has_rows or row.epoch > 1)

    async def release(self, episode: Episode) -> None:
        try:
            await self.flush()
        finally:
            self._held.pop(episode.id, None)

    async def add_call(self, call: Call) -> None:
        await self._wait_for_company(min(GATHER_SHARE * call.seconds, LONGEST_GATHER_SECONDS))
        await super().add_call(call)
        if call.episode and call.episode not in self._held:
            raise Halt("Another worker has taken the episode over.")

    async def _wait_for_company(self, seconds: float) -> None:
        if self._gathered.is_set():
            self._gathered.clear()
            asyncio.get_running_loop().call_later(seconds, self._gathered.set)
        await self._gathered.wait()

    async def _try_commit(self, batch: Batch, *, again: bool) -> None:
        usual = not (again or batch.rounds or batch.done) and all(call.episode for call in batch.calls)
        if not (usual and await self._commit_calls(batch.calls)):
            await super()._try_commit(batch, again=again or usual)

    async def _commit_calls(self, made: Sequence[Call]) -> bool:
        """In one round trip, and without a thread. It stores nothing unless every episode is still ours."""
        ids = list({call.episode or "" for call in made})
        values = {"ids": ids, "holds": [f"{id}/{self._held.get(id)}" for id in ids], "wanted": len(ids)}
        values |= as_json(calls, [call_row(call) for call in made])
        values |= as_json(spend, spend_rows(self._run or "", made))
        return await self._connector.affirms(self._store_calls.sql, self._store_calls.parameters(values))

    def _gives_up(self, waited: float) -> bool:
        return self._connector.leaving() and super()._gives_up(waited)


class _ClaimsCommitter(Committer):
    def __init__(self, database: Database, run: str, held: dict[str, int]) -> None:
        super().__init__(database, run, None)
        self._held = held
        self._epochs = Prepared(database.engine.dialect, _EPOCHS)

    def commit(self, batch: Batch, *, again: bool = False) -> None:
        """What belongs to an episode that is no longer ours is left out."""
        named = {call.episode for call in batch.calls} | {round.episode for round, _ in batch.rounds}
        with self._database.write() as connection:
            ids = [episode for episode in named.union(batch.done) if episode]
            ours = {
                id for id, epoch in self._epochs.run(connection, {"ids": ids}) if self._held.get(id) == epoch
            }
            for lost in set(ids) - ours:
                self._held.pop(lost, None)
            kept = Batch(
                [call for call in batch.calls if call.episode is None or call.episode in ours],
                [played for played in batch.rounds if played[0].episode in ours],
                [episode for episode in batch.done if episode in ours],
                replies=batch.replies,
            )
            if kept.rounds:  # calls alone leave the run's row free for other workers
                self._check_and_advance(connection)
            # Calls outside episodes have no owner, so another worker may have stored the same one.
            self._write(connection, kept, again or None in named)


def _storing_calls(database: Database) -> Any:
    locked = _EPOCHS.cte("locked").prefix_with("MATERIALIZED")
    is_held = func.concat_ws(literal_column("'/'"), locked.c.id, locked.c.epoch) == any_(
        bindparam("holds", type_=ARRAY(Text))
    )
    check = (
        select((func.count() == bindparam("wanted", type_=Integer)).label("ours")).where(is_held).cte("fence")
    )
    ours = select(check.c.ours).scalar_subquery()
    return select(check.c.ours).add_cte(
        insert_from_json(database.engine.dialect, calls, {}, ours).cte("stored"),
        adding_spend(insert_from_json(database.engine.dialect, spend, {}, ours)).cte("spent"),
    )
