"""One writer that commits whatever has queued, so that many calls share one flush to disk."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from bickerbench._records import Call, Episode, Round
from bickerbench._store.batch import Batch, Committer
from bickerbench._store.database import Database
from bickerbench._store.rounds import episode_calls, episode_rounds


class Writer:
    def __init__(
        self,
        database: Database,
        run: str | None,
        epoch: int = 0,
        on_round: Callable[[Round], None] = lambda round: None,
    ) -> None:
        self._database, self._run, self._on_round = database, run, on_round
        self._committer = Committer(database, run, epoch)
        self._thread = ThreadPoolExecutor(1, "bickerbench-writer")
        self._batch = Batch()
        self._waiters: list[asyncio.Future[None]] = []
        self._draining: asyncio.Task[None] | None = None
        self._error: Exception | None = None

    async def journal(self, episode: Episode | None) -> "StoredJournal":
        """The journal of an episode, or of the run's calls outside any."""
        calls: Sequence[Call] = ()
        rounds: Sequence[Round] = ()
        if episode is None and self._run:
            calls = await asyncio.to_thread(episode_calls, self._database, self._run, None)
        elif episode and episode.started:
            calls = await asyncio.to_thread(episode_calls, self._database, self._run, episode.id)
            rounds = await asyncio.to_thread(episode_rounds, self._database, episode.id)
        return StoredJournal(self, episode.position if episode else 0, calls, rounds)

    async def add_call(self, call: Call) -> None:
        self._batch.calls.append(call)
        await self.flush()

    def add_round(self, round: Round, position: int) -> None:
        self._batch.rounds.append((round, position))
        self._drain_soon()
        self._on_round(round)

    def finish_episode(self, episode: Episode) -> None:
        self._batch.done.append(episode.id)
        self._drain_soon()

    async def flush(self) -> None:
        """Return once everything queued so far is durable."""
        self._drain_soon()
        self._waiters.append(waiter := asyncio.get_running_loop().create_future())
        await waiter

    async def close(self) -> None:
        try:
            await self.flush()
        finally:
            self._thread.shutdown()

    def _drain_soon(self) -> None:
        if self._error:
            raise self._error
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._batch or self._waiters:
            batch, waiters = self._batch, self._waiters
            self._batch, self._waiters = Batch(), []
            if batch and not self._error:
                try:
                    await asyncio.wrap_future(self._thread.submit(self._committer.commit, batch))
                except Exception as error:
                    self._error = error
            for waiter in waiters:
                if waiter.cancelled():
                    continue
                if self._error:
                    waiter.set_exception(self._error)
                else:
                    waiter.set_result(None)
        self._draining = None


class StoredJournal:
    def __init__(self, writer: Writer, position: int, calls: Sequence[Call], rounds: Sequence[Round]) -> None:
        self._writer, self._position = writer, position
        self._rounds = {(round.number, round.target): round for round in rounds}
        self._calls: dict[str, list[Call]] = defaultdict(list)
        for call in calls:
            self._calls[call.key].append(call)

    def calls(self, key: str) -> Sequence[Call]:
        return self._calls.get(key, ())

    def round(self, number: int, target: str) -> Round | None:
        return self._rounds.get((number, target))

    async def add_call(self, call: Call) -> None:
        self._calls[call.key].append(call)
        await self._writer.add_call(call)

    def add_round(self, round: Round) -> None:
        self._rounds[round.number, round.target] = round
        self._writer.add_round(round, self._position)
