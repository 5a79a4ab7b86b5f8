"""Opening the database, and transactions on it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Table, create_engine, event, inspect, make_url, select
from sqlalchemy.exc import DBAPIError

from bickerbench._config import load_environment
from bickerbench._errors import StoreError
from bickerbench._store import schema

LOCK_WAIT_SECONDS = 15


class Database:
    """An open database. It is safe to share between threads."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        text = os.fspath(location or load_environment().get("BICKERBENCH_DB") or _default_path())
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
        self.path = Path(url.database or "").expanduser().resolve()
        self.name = str(self.path)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot create the folder for {self.name}: {error.strerror}.") from None
        self.engine = create_engine(
            url.set(database=self.name), connect_args={"timeout": LOCK_WAIT_SECONDS}, hide_parameters=True
        )
        event.listen(self.engine, "connect", _set_up_sqlite)
        self._create_tables()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._explained(), self.engine.begin() as connection:
            # Taking the lock first lets SQLite wait for it; upgrading a read lock fails at once.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def insert(self, table: Table) -> Any:
        """An INSERT that has this database's ON CONFLICT clauses."""
        from sqlalchemy.dialects.sqlite import insert

        return insert(table)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise StoreError(f"The database {self.name} cannot be used: {error.orig}.") from error

    def _create_tables(self) -> None:
        with self.read() as connection:
            revision = _revision(connection)
        if revision is None:
            with self.write() as connection:
                if (revision := _revision(connection)) is None:
                    schema.metadata.create_all(connection, checkfirst=False)
                    schema.alembic_version.create(connection)
                    connection.execute(schema.alembic_version.insert(), {"version_num": schema.REVISION})
        if revision not in (None, schema.REVISION):
            raise StoreError(f"{self.name} was written by a newer BickerBench. Upgrade to open it.")


DatabaseLike = Database | str | os.PathLike[str] | None


@contextmanager
def opened(db: DatabaseLike) -> Iterator[Database]:
    """The caller's open database as it is, or one that is opened and closed here."""
    database = db if isinstance(db, Database) else Database(db)
    try:
        yield database
    finally:
        if database is not db:
            database.close()


def _default_path() -> Path:
    return user_data_path("bickerbench", appauthor=False) / "bickerbench.db"


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(schema.alembic_version.name):
        return None
    revision: str | None = connection.scalar(select(schema.alembic_version.c.version_num))
    return revision


def _set_up_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # transactions begin in `write`, and nowhere else
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA synchronous=FULL")
