"""One writer that commits whatever has queued, so that many calls share one flush to disk."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

from bickerbench._core.errors import RunBusyError, StoreError
from bickerbench._core.records import Call, Episode, Round
from bickerbench._core.text import plural
from bickerbench._store.batch import Batch, Committer
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError
from bickerbench._store.packing import CallId, shared_reply
from bickerbench._store.rescue import rescue
from bickerbench._store.rounds import episode_calls, episode_rounds

PATIENCE_SECONDS = 30.0  # with a database that is locked or out of reach
RETRY_SECONDS = 0.25


class Writer:
    # Rounds follow from stored calls, so they can wait for company. That saves most commits half their work.
    linger_seconds = 0.2

    def __init__(
        self,
        database: Database,
        run: str | None,
        epoch: int = 0,
        on_round: Callable[[Round], None] = lambda round: None,
    ) -> None:
        self.waiting: dict[str, str] = {}  # why nothing is being stored, for progress to show
        self._database, self._run, self._on_round = database, run, on_round
        self._committer = Committer(database, run, epoch)
        self._thread = ThreadPoolExecutor(1, "bickerbench-writer")
        self._calls: list[Call] = []
        self._lingering = Batch()
        self._timer: asyncio.TimerHandle | None = None
        self._due = False  # whether the next commit takes what lingers
        self._waiters: list[asyncio.Future[None]] = []
        self._draining: asyncio.Task[None] | None = None
        self._error: Exception | None = None
        self._unsaved: list[Call] = []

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
        self._calls.append(call)
        await self._next_commit()

    def add_round(self, round: Round, position: int, call: CallId | None = None) -> None:
        """`call` is a stored one that holds the round's reply."""
        batch = self._linger()
        batch.rounds.append((round, position))
        if call:
            batch.replies[round.id] = call
        else:
            batch.replies.pop(round.id, None)
        self._on_round(round)

    def finish_episode(self, episode: Episode) -> None:
        self._linger().done.append(episode.id)

    async def flush(self) -> None:
        """Return once everything queued so far is durable."""
        self._due = True
        await self._next_commit()

    async def withdraw(self, failed: Sequence[Round]) -> None:
        """Put these in place of the rounds with their ids, even in an episode that has ended."""
        if failed:
            await self.flush()
            batch = Batch(rounds=[(replace(round, retries=round.retries + 1), 0) for round in failed])
            commit = Committer(self._database, self._run, None).commit
            await asyncio.wrap_future(self._thread.submit(commit, batch))

    async def close(self) -> None:
        try:
            await self.flush()
        except StoreError as error:
            if self._run and self._unsaved and not isinstance(error, RunBusyError):
                raise StoreError(f"{error} {self._rescue(self._run)}") from error
            raise
        finally:
            self._thread.shutdown()

    def _linger(self) -> Batch:
        if self._error:
            raise self._error
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(self.linger_seconds, self._fall_due)
        return self._lingering

    def _fall_due(self) -> None:
        self._due = True
        self._drain_soon()

    def _next_commit(self) -> "asyncio.Future[None]":
        self._waiters.append(waiter := asyncio.get_running_loop().create_future())
        self._drain_soon()
        return waiter

    def _drain_soon(self) -> None:
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._waiters or self._due:
            batch, waiters, self._waiters = self._take_batch(), self._waiters, []
            if batch and not self._error:
                try:
                    await self._commit(batch)
                except Exception as error:
                    self._error = error
            if self._error:
                self._unsaved += batch.calls
            for waiter in waiters:
                if waiter.cancelled():
                    continue
                if self._error:
                    waiter.set_exception(self._error)
                else:
                    waiter.set_result(None)
        self._draining = None

    def _take_batch(self) -> Batch:
        batch = Batch()
        if self._due:
            if self._timer:
                self._timer.cancel()
            batch, self._lingering, self._due, self._timer = self._lingering, batch, False, None
        batch.calls, self._calls = self._calls, []
        return batch

    async def _commit(self, batch: Batch) -> None:
        started = time.monotonic()
        for tried in count():
            try:
                await self._try_commit(
                    batch, again=tried > 0
                )  # a commit whose answer was lost may have landed
                return self.waiting.clear()
            except StoreUnavailableError as error:
                if self._gives_up(time.monotonic() - started):
                    raise
                self.waiting["database"] = str(error)
            await asyncio.sleep(RETRY_SECONDS)

    async def _try_commit(self, batch: Batch, *, again: bool) -> None:
        await asyncio.wrap_future(self._thread.submit(self._committer.commit, batch, again=again))

    def _gives_up(self, waited: float) -> bool:
        return waited >= PATIENCE_SECONDS

    def _rescue(self, run: str) -> str:
        calls = plural(len(self._unsaved), "call")
        if path := rescue(self._database, run, self._unsaved):
            return f"The {calls} in flight went to {path}, and `resume` stores them from there."
        return f"The {calls} in flight could not be kept anywhere, and `resume` makes them again."


class StoredJournal:
    def __init__(self, writer: Writer, position: int, calls: Sequence[Call], rounds: Sequence[Round]) -> None:
        self._writer, self._position = writer, position
        self._rounds = {(round.number, round.target): round for round in rounds}
        self._calls: dict[str, list[Call]] = defaultdict(list)
        self._holders: dict[str, CallId] = {}  # by the reply that each stores
        self._raw: dict[tuple[int | None, str], set[str]] = defaultdict(set)  # keys, by round and target
        for call in calls:
            self._remember(call)
        for round in (one for one in rounds if one.outcome != "error"):
            self._drop_raw_texts(round)

    def _drop_raw_texts(self, round: Round) -> None:
        """They are most of an episode's memory, and are only searched for leaks until the round is judged."""
        for key in self._raw.pop((round.number, round.target), ()):
            self._calls[key] = list(map(_without_raw_texts, self._calls[key]))

    def _remember(self, call: Call) -> None:
        self._calls[call.key].append(call if call.role == "target" else _without_raw_texts(call))
        if call.role == "target":
            self._raw[call.round, call.model].add(call.key)
        if reply := shared_reply(call):
            self._holders[reply] = call.key, call.attempt

    def calls(self, key: str) -> Sequence[Call]:
        return self._calls.get(key, ())

    def round(self, number: int, target: str) -> Round | None:
        return self._rounds.get((number, target))

    async def add_call(self, call: Call) -> None:
        self._remember(call)
        await self._writer.add_call(call)

    def add_round(self, round: Round) -> None:
        self._rounds[round.number, round.target] = round
        holder = self._holders.get(round.messages[-1].content) if round.messages else None
        self._writer.add_round(round, self._position, holder)
        self._drop_raw_texts(round)

    def forget(self, number: int) -> None:
        self._rounds = {place: round for place, round in self._rounds.items() if round.number != number}
        done = {key for key, tries in self._calls.items() if tries[0].round == number}
        self._holders = {reply: call for reply, call in self._holders.items() if call[0] not in done}
        self._raw = defaultdict(set, {place: keys for place, keys in self._raw.items() if place[0] != number})
        for key in done:
            del self._calls[key]


def _without_raw_texts(call: Call) -> Call:
    return replace(call, raw_request="", raw_response="")
