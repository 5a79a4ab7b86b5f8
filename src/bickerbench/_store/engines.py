"""What differs between connecting to SQLite and to PostgreSQL, and what their errors mean."""

import os
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.util import LRUCache

from bickerbench._core.errors import InputError, StoreError

LOCK_WAIT_SECONDS = 15.0
# PostgreSQL ends a transaction that is silent for this long, so a frozen process keeps no row locked.
SILENCE_SECONDS = 10
PAGE_BYTES = 8192  # a usual call takes a little over half of the default page, and so all of it
SYNCHRONOUS = "FULL"  # a commit waits for the disk, so that a power cut loses no call
APPLICATION = "bickerbench"  # how PostgreSQL lists our connections

# A peer that vanished without a word is noticed in a minute, not after the system's two hours.
CONNECT_DEFAULTS = {"connect_timeout": "10", "keepalives_idle": "30", "keepalives_interval": "10"}

DAMAGED = "is damaged. Restore a backup, or salvage it with the sqlite3 shell's .recover command."
_SQLITE_CAUSES = {
    "not a database": "is not a BickerBench database. Name another file with --db.",
    "malformed": DAMAGED,
    "disk is full": "cannot grow, because the disk is full. Free some space.",
    "disk I/O error": "cannot be written or read. The disk may be full, over its quota or failing.",
    "readonly": "is read-only. Make it and its folder writable, or name another file with --db.",
    "unable to open": "cannot be opened. Check that it is a file, and that you may write in its folder.",
}


class StoreUnavailableError(StoreError):
    """The database is locked or out of reach, which may pass."""


class _CompilerWithHints(SQLiteCompiler):
    """SQLAlchemy drops a table's hint on SQLite, and INDEXED BY is written as one."""

    def get_from_hint_text(self, table: Any, text: str | None) -> str | None:
        return text


# A command opens its database many times. With one dialect and one cache, each query is compiled once.
_SQLITE, _COMPILED = create_engine("sqlite://").dialect, LRUCache[Any, Any](1000)
_SQLITE.statement_compiler = _CompilerWithHints


def sqlite_engine(path: Path) -> Engine:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot create the folder for {path}: {error.strerror}.") from None
    with suppress(OSError):  # it is there already, or opening it will say what is wrong
        path.touch(0o600, exist_ok=False)
    url = URL.create("sqlite", database=str(path))
    if path.is_file() and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists():
        # Reading a write-ahead database needs files beside it, unless we promise that it does not change.
        url = url.set(database=path.as_uri(), query={"immutable": "1", "uri": "true"})
    engine = create_engine(
        url,
        connect_args={"timeout": LOCK_WAIT_SECONDS},
        max_overflow=-1,
        hide_parameters=True,
        execution_options={"compiled_cache": _COMPILED},
    )
    engine.dialect = _SQLITE

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _record: object) -> None:
        connection.isolation_level = None  # transactions begin in `Database.write`, and nowhere else
        # Garbled bytes are left for the record's checksum to find, which knows whose they are.
        connection.text_factory = partial(str, encoding="utf-8", errors="replace")
        connection.execute(f"PRAGMA page_size={PAGE_BYTES}")  # heeded only by a new file
        connection.execute(f"PRAGMA synchronous={SYNCHRONOUS}")
        connection.execute("PRAGMA cache_size=-512")  # KB for each connection; the system caches the file too

    return engine


def keep_to_its_owner(path: Path) -> None:
    """It holds secrets, and the replies that leaked them. SQLite gives its other files the same mode."""
    for file in (Path(f"{path}{ending}") for ending in ("", "-wal", "-shm")):
        with suppress(OSError):  # not there, or another user's
            if (mode := file.stat().st_mode) & 0o077:
                file.chmod(mode & 0o700)


def use_write_ahead_log(engine: Engine) -> None:
    """Once for each file. SQLite does not wait for the lock that this needs, so we do."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            with engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            return
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def postgres_engine(url: URL) -> Engine:
    try:
        engine = create_engine(
            url.set(query={**CONNECT_DEFAULTS, **url.query}),
            client_encoding="utf8",
            connect_args={"application_name": APPLICATION},
            # Transactions begin in `Database.write`. A read's ROLLBACK would discard all prepared plans.
            isolation_level="AUTOCOMMIT",
            pool_pre_ping=True,
            pool_use_lifo=True,
            max_overflow=-1,
            hide_parameters=True,
        )
    except ImportError:
        raise InputError('PostgreSQL needs the `cluster` extra: pip install "bickerbench[cluster]"') from None

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _record: object) -> None:
        connection.execute(f"SET idle_in_transaction_session_timeout = '{SILENCE_SECONDS}s'")

    return engine


def explain_sqlite(name: str, error: DBAPIError) -> StoreError:
    said = str(error.orig)
    if "locked" in said:
        return StoreUnavailableError(f"{name} is locked by another program. Close that, and try again.")
    cause = next((cause for sign, cause in _SQLITE_CAUSES.items() if sign in said), None)
    return StoreError(f"{name} {cause or f'cannot be used: {said}.'}")


def explain_postgres(name: str, error: DBAPIError) -> StoreError:
    said = str(error.orig).strip().partition("\n")[0].rstrip(".")
    passing = error.connection_invalidated or isinstance(error, OperationalError | InterfaceError)
    if (getattr(error.orig, "sqlstate", None) or "").startswith("54"):  # a limit that waiting does not lift
        passing = False
    return (StoreUnavailableError if passing else StoreError)(f"The database {name} cannot be used: {said}.")
