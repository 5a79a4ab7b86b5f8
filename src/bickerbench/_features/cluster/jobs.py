"""A worker's link to Procrastinate's tables, and the counters that all workers share through it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

from procrastinate import PsycopgConnector
from procrastinate.exceptions import ConnectorException
from psycopg import AsyncConnection, Error, OperationalError
from psycopg.errors import RaiseException
from psycopg_pool import AsyncConnectionPool

from bickerbench._core.errors import Halt
from bickerbench._core.text import printable
from bickerbench._store import engines
from bickerbench._store.database import Database
from bickerbench._store.engines import StoreUnavailableError
from bickerbench._store.writer import RETRY_SECONDS

T = TypeVar("T")

RENEWAL_PATIENCE = "20s"
_RENEWAL_KEY = 0x62627469  # of the advisory lock around the renewal of an application's token

# One statement each, outside any transaction, so that a frozen worker can hold no lock.
# A slot is not worth a flush to disk: a crash that forgets one also keeps everyone from calling.
_RESERVE = """
    INSERT INTO rate_limits AS slot (key, free_at)
    VALUES (%(key)s, date_part('epoch', clock_timestamp()) + %(seconds)s)
    ON CONFLICT (key) DO UPDATE
    SET free_at = greatest(slot.free_at, date_part('epoch', clock_timestamp())) + %(seconds)s
    RETURNING free_at - %(seconds)s - date_part('epoch', clock_timestamp()) AS wait,
        set_config('synchronous_commit', 'off', true)
"""
_ADD = """
    UPDATE queued_runs SET calls = calls + %(calls)s, cost = cost + %(cost)s
    WHERE run_id = %(run)s RETURNING calls, cost
"""
_DROP_UNKNOWN = """
    DELETE FROM procrastinate_jobs job
    WHERE worker_id = %(worker)s AND status = 'doing' AND id <> ALL(%(known)s::bigint[]) AND NOT EXISTS (
        SELECT FROM procrastinate_events event
        WHERE job_id = job.id AND type = 'started' AND at > now() - make_interval(secs => %(age)s))
"""
# PostgreSQL times out a silent transaction only between statements, and a process can freeze inside one.
_END_FROZEN = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE application_name = %(application)s AND usename = current_user
      AND wait_event_type = 'Client' AND state_change < now() - make_interval(secs => %(silence)s)
      AND pid IN (SELECT unnest(pg_blocking_pids(pid)) FROM pg_stat_activity WHERE wait_event_type = 'Lock')
"""


class RetryingConnector(PsycopgConnector):
    """Waits out a database that is down. Procrastinate's own worker would stop at the first error."""

    def __init__(self, leaving: Callable[[], bool]) -> None:
        super().__init__()
        self.leaving = leaving

    async def execute_query_async(self, query: Any, **arguments: Any) -> None:
        try:
            await self._retrying(partial(super().execute_query_async, query, **arguments))
        except StoreUnavailableError:
            pass  # we are leaving, and the sweep tidies up after us
        except ConnectorException as error:
            if not isinstance(error.__cause__, RaiseException):  # finishing a job that the sweep has dropped
                raise

    async def execute_query_one_async(self, query: Any, **arguments: Any) -> dict[str, Any]:
        row: dict[str, Any] = await self._retrying(
            partial(super().execute_query_one_async, query, **arguments)
        )
        return row

    async def execute_query_all_async(self, query: Any, **arguments: Any) -> list[dict[str, Any]]:
        return list(await self._retrying(partial(super().execute_query_all_async, query, **arguments)))

    async def affirms(self, query: Any, parameters: Any) -> bool:
        """One try of a query that answers yes or no. An error counts as no."""
        try:
            async with self.pool.connection() as connection:
                return await (await connection.execute(query, parameters)).fetchone() == (True,)
        except Error:
            return False

    @asynccontextmanager
    async def renewal_lock(self) -> AsyncIterator[None]:
        """Held by one worker at a time. The wait is limited, since a worker may be frozen."""
        async with AsyncExitStack() as stack:
            with suppress(Error):
                connection = await AsyncConnection.connect(cast(str, self.pool.conninfo), autocommit=True)
                await stack.enter_async_context(connection)  # closing it lets go
                await connection.execute("SELECT set_config('lock_timeout', %s, false)", [RENEWAL_PATIENCE])
                await connection.execute("SELECT pg_advisory_lock(%s, 0)", [_RENEWAL_KEY])
            yield

    async def drop_unknown_jobs(self, worker: int, known: Collection[int], age: float) -> None:
        """A fetch whose answer was lost leaves a job in our name that nobody plays."""
        await self.execute_query_async(_DROP_UNKNOWN, worker=worker, known=list(known), age=age)

    async def end_frozen_transactions(self) -> None:
        """Only those of our own program, and only where another waits for their locks."""
        await self.execute_query_async(
            _END_FROZEN, application=engines.APPLICATION, silence=engines.SILENCE_SECONDS
        )

    async def _retrying(self, query: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await query()
            except ConnectorException as error:
                if not isinstance(error.__cause__, OperationalError):
                    raise
            if self.leaving():
                raise StoreUnavailableError("The database is out of reach.")
            await asyncio.sleep(RETRY_SECONDS)


@asynccontextmanager
async def connected(database: Database, leaving: Callable[[], bool]) -> AsyncIterator[RetryingConnector]:
    address = database.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    # Short timeouts, since the pool would otherwise wait ever longer between its tries to reconnect.
    pool: Any = AsyncConnectionPool(
        address,
        kwargs={"autocommit": True},
        min_size=1,
        max_size=3,
        timeout=1,
        reconnect_timeout=1,
        open=False,
    )
    connector = RetryingConnector(leaving)
    await pool.open()
    try:
        await connector.open_async(pool)
        yield connector
    finally:
        with suppress(asyncio.CancelledError):
            await pool.close()


class SharedRateSchedule:
    """The rate limiter of all workers: one row a key, one statement a slot, on the database's clock."""

    def __init__(self, connector: RetryingConnector) -> None:
        self._connector = connector

    async def reserve(self, key: str, seconds: float) -> float:
        slot = await self._connector.execute_query_one_async(
            _RESERVE, key=printable(key), seconds=float(seconds)
        )
        return max(0.0, float(slot["wait"]))


class SharedLedger:
    """What a run has used of its caps on all workers, calls in flight included."""

    def __init__(self, connector: RetryingConnector, run: str) -> None:
        self._connector, self._run = connector, run

    async def add(self, calls: int, cost: float) -> tuple[int, float]:
        rows = await self._connector.execute_query_all_async(_ADD, run=self._run, calls=calls, cost=cost)
        if not rows:
            raise Halt("The run has ended.")
        return rows[0]["calls"], rows[0]["cost"]
