"""Opening the database, and transactions on it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Dialect, Executable, Result, Table
from sqlalchemy.exc import DBAPIError

from bickerbench._store import engines, layout, schema
from bickerbench._store.location import locate, public_name


class Database:
    """An open database, created or upgraded if need be. It is safe to share between threads."""

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        url = locate(location)
        self.name = public_name(url)  # never holds a password
        self.path = Path(self.name) if url.drivername == "sqlite" else None  # None on PostgreSQL
        self.engine = engines.sqlite_engine(self.path) if self.path else engines.postgres_engine(url)
        try:
            self._bring_up_to_date()
        except BaseException:
            self.close()
            raise
        if self.path:  # only now is it known to be ours
            engines.keep_to_its_owner(self.path)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For several reads that must all see one state."""
        with self.read() as connection:
            begin = "BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.explained(), self.engine.begin() as connection:
            # Taking the lock first lets SQLite wait for it; upgrading a read lock fails at once.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.path else "BEGIN")
            yield connection

    def fetch(self, query: Executable) -> "Result[*tuple[Any, ...]]":
        """The whole result of one query, with its connection given back."""
        with self.read() as connection:
            return connection.execute(query).freeze()()

    def change(self, statement: Executable) -> int:
        """One statement in a transaction of its own. Returns how many rows it changed."""
        with self.write() as connection:
            return connection.execute(statement).rowcount

    def insert(self, table: Table) -> Any:
        return insert_for(self.engine.dialect, table)

    def add_new(self, connection: Connection, table: Table, row: Mapping[str, Any]) -> bool:
        """False if its key is taken. Not by RETURNING, which older systems' SQLite lacks."""
        insert = self.insert(table).on_conflict_do_nothing().execution_options(preserve_rowcount=True)
        with self.explained():
            return connection.execute(insert, row).rowcount > 0

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's errors into a `StoreError` that says what to do."""
        try:
            yield
        except DBAPIError as error:
            explain = engines.explain_sqlite if self.path else engines.explain_postgres
            raise explain(self.name, error) from error

    def _bring_up_to_date(self) -> None:
        with self.read() as connection:
            if layout.stored_revision(connection, self.name) == schema.REVISION:
                return
        if self.path:
            with self.explained():
                engines.use_write_ahead_log(self.engine)
        with self.write() as connection:
            layout.create_or_upgrade(connection, self.name)


def insert_for(dialect: Dialect, table: Table) -> Any:
    """An INSERT that has that database's ON CONFLICT clauses."""
    return import_module(f"sqlalchemy.dialects.{dialect.name}").insert(table)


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
