"""Creating the tables, upgrading those of an older release, and refusing anyone else's."""

from importlib import import_module
from pathlib import Path

from sqlalchemy import Connection, Table, func, inspect, select

from bickerbench._core.errors import StoreError
from bickerbench._store import schema

MIGRATIONS = Path(__file__).with_name("migrations")
_LAYOUT_LOCK = 0x6269636B6572  # an advisory lock on PostgreSQL


def all_tables() -> list[Table]:
    import_module("bickerbench._store.monitor_tables")  # which adds its own to the metadata
    return list(schema.metadata.tables.values())


def stored_revision(connection: Connection, name: str) -> str | None:
    """None for a database that holds nothing of ours yet."""
    present = set(inspect(connection).get_table_names())
    if schema.version.name not in present:
        # A PostgreSQL database may be shared with other programs, as long as no name is taken.
        if connection.dialect.name == "postgresql":
            present &= {table.name for table in all_tables()}
        if present:
            raise StoreError(
                f"{name} is not a BickerBench database: it holds another program's table "
                f"{min(present)!r}. Name another with --db."
            )
        return None
    revision: str = connection.scalar(select(schema.version.c.version_num)) or ""
    if revision > schema.REVISION:  # revisions are numbers of four digits
        raise StoreError(f"{name} was written by a newer BickerBench. Upgrade to open it.")
    return revision


def create_or_upgrade(connection: Connection, name: str) -> None:
    """In one transaction, so that a crash or a second process never sees half of it."""
    lock_layout(connection)
    revision = stored_revision(connection, name)
    if revision is None:
        # Not through Alembic, whose import would be a large part of a short run.
        schema.metadata.create_all(connection, all_tables(), checkfirst=False)
        schema.version.create(connection)
        connection.execute(schema.version.insert(), {"version_num": schema.REVISION})
    elif revision != schema.REVISION:
        migrate(connection, name)


def lock_layout(connection: Connection) -> None:
    """Until the transaction ends. On SQLite every write transaction is already alone."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LAYOUT_LOCK)))


def migrate(connection: Connection, name: str) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise StoreError(f"{name} cannot be upgraded: {error}.") from None
