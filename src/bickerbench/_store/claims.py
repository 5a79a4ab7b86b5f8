"""A worker's hold on episodes. Each claim raises the episode's epoch, and each commit checks it."""

import asyncio
from collections.abc import Callable

from sqlalchemy import ARRAY, Text, any_, bindparam, exists, select

from bickerbench._codec import decode
from bickerbench._errors import Halt
from bickerbench._records import Call, Case, Episode
from bickerbench._store.batch import Batch, Committer
from bickerbench._store.database import Database
from bickerbench._store.runs import episode_from
from bickerbench._store.schema import calls, cases, episodes, totals
from bickerbench._store.statements import Prepared
from bickerbench._store.writer import Writer

_OWN_CASE = (cases.c.run_id == episodes.c.run_id) & (cases.c.id == episodes.c.case_id)
_LOOK = select(episodes, cases.c.data).where(_OWN_CASE, episodes.c.id == bindparam("episode"))
_CLAIM = (
    episodes.update()
    .where(episodes.c.id == bindparam("episode"), episodes.c.owner == bindparam("job"))
    .where(episodes.c.status == "pending")
    .values(epoch=episodes.c.epoch + 1)
    .returning(episodes.c.epoch)
)
_STARTED = select(
    exists().where(calls.c.run_id == bindparam("run"), calls.c.episode_id == bindparam("episode"))
    | exists().where(totals.c.episode_id == bindparam("episode"))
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

    def __init__(self, database: Database, run: str, leaving: Callable[[], bool]) -> None:
        super().__init__(database, run)
        self._leaving = leaving
        self._held: dict[str, int] = {}
        self._committer = _ClaimsCommitter(database, run, self._held)

    async def claim(self, episode: str, job: int) -> Episode | None:
        """None if the episode is done, or has been given to another job."""
        return await asyncio.wrap_future(self._thread.submit(self._claim, episode, job))

    def _claim(self, episode: str, job: int) -> Episode | None:
        with self._database.write() as connection:
            epoch = connection.scalar(_CLAIM, {"episode": episode, "job": str(job)})
            if epoch is None:
                return None
            row = connection.execute(_LOOK, {"episode": episode}).one()
            started = bool(connection.scalar(_STARTED, {"episode": episode, "run": self._run}))
        self._held[episode] = epoch
        return episode_from(row, decode(Case, row.data), started=started)

    async def release(self, episode: Episode) -> None:
        try:
            await self.flush()
        finally:
            self._held.pop(episode.id, None)

    async def add_call(self, call: Call) -> None:
        await super().add_call(call)
        if call.episode and call.episode not in self._held:
            raise Halt("Another worker has taken the episode over.")

    def _gives_up(self, waited: float) -> bool:
        return self._leaving() and super()._gives_up(waited)


class _ClaimsCommitter(Committer):
    def __init__(self, database: Database, run: str, held: dict[str, int]) -> None:
        super().__init__(database, run, None)
        self._held = held
        self._epochs = Prepared(database, _EPOCHS)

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
            )
            if kept.rounds:  # calls alone leave the run's row free for other workers
                self._check_and_advance(connection)
            # Calls outside episodes have no owner, so another worker may have stored the same one.
            self._write(connection, kept, again or None in named)
