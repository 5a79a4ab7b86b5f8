"""Who is working on a run. The lock dies with its process, so a killed run can be resumed at once."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import BigInteger, Connection, func, literal, select, text

from bickerbench._core.codec import digest
from bickerbench._core.errors import RunBusyError, StoreError
from bickerbench._store.database import Database

PATIENCE_SECONDS = 1.0  # outlasts another process's `is_owned`, and a dead one's connection
RENEW_SECONDS = 1.0

_HELD = text(
    "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND granted AND objsubid = 1"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
    " AND (classid::bigint << 32) + objid::bigint = :key"
)


def own_run(database: Database, run: str) -> AbstractContextManager[None]:
    """Hold the run for this process."""
    return _own_file(side_file(database.path, run, "lock"), run) if database.path else _own_key(database, run)


def is_owned(database: Database, run: str) -> bool:
    if not database.path:
        with database.read() as connection:
            return bool(connection.scalar(_HELD, {"key": _key(run)}))
    path = side_file(database.path, run, "lock")
    if not path.exists():
        return False
    try:
        with FileLock(path).acquire(timeout=0.005, poll_interval=0.002):  # another process may be asking too
            return False
    except OSError:  # held, or another user's and not ours to try
        return True


def side_file(database: Path, run: str, suffix: str) -> Path:
    """A run's file beside a SQLite database. The name is hashed since a copied run's id may be anything."""
    return database.with_name(f"{database.name}.runs") / f"{digest(run)}.{suffix}"


@contextmanager
def _own_file(path: Path, run: str) -> Iterator[None]:
    lock = FileLock(path, thread_local=False)
    try:
        path.parent.mkdir(exist_ok=True)
        lock.acquire(PATIENCE_SECONDS)
    except Timeout:
        raise _busy(run) from None
    except OSError as error:
        raise StoreError(
            f"Cannot write in the database's folder {path.parent.parent}: {error.strerror}."
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _own_key(database: Database, run: str) -> Iterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (holder := _take(database, run)) is None:
        if time.monotonic() > deadline:
            raise _busy(run)
        time.sleep(0.05)
    released = threading.Event()
    keeper = threading.Thread(target=_keep, args=(database, run, holder, released), daemon=True)
    keeper.start()
    try:
        yield
    finally:
        released.set()
        keeper.join()


def _take(database: Database, run: str) -> Connection | None:
    """A connection that holds the run's advisory lock. It is outside the pool, so closing it lets go."""
    with database.explained():
        holder = database.engine.connect()
        holder.detach()
        if holder.scalar(select(func.pg_try_advisory_lock(literal(_key(run), BigInteger)))):
            return holder
        holder.close()
        return None


def _keep(database: Database, run: str, holder: Connection | None, released: threading.Event) -> None:
    """Take the lock again after the server restarts. If another process is first, the epoch stops us."""
    while not released.wait(RENEW_SECONDS):
        with suppress(StoreError), database.explained():
            if holder is None or holder.invalidated:
                holder = _take(database, run)
            else:
                holder.execute(select(1))
    if holder is not None:
        with suppress(StoreError), database.explained(), holder:
            if not holder.invalidated:
                holder.execute(select(func.pg_advisory_unlock_all()))


def _key(run: str) -> int:
    return int(digest(run), 16) >> 1


def _busy(run: str) -> RunBusyError:
    return RunBusyError(f"Run {run} is running in another process. Wait for it, or stop it.")
