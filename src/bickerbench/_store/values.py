"""Named JSON values: snapshots that are frozen with a run, and preferences of the installation."""

import json
from typing import Any

from sqlalchemy import select

from bickerbench._core.codec import encode
from bickerbench._store.damage import intact
from bickerbench._store.database import Database
from bickerbench._store.schema import preferences, snapshots


def load_snapshot(database: Database, run: str, name: str) -> Any:
    query = select(snapshots.c.data).where(snapshots.c.run_id == run, snapshots.c.name == name)
    with database.read() as connection, intact(run, "a snapshot"):
        return json.loads(connection.scalar(query) or "null")


def load_snapshots(database: Database, run: str, prefix: str) -> dict[str, Any]:
    """By the rest of their names."""
    query = select(snapshots.c.name, snapshots.c.data).where(
        snapshots.c.run_id == run, snapshots.c.name.startswith(prefix)
    )
    with database.read() as connection, intact(run, "a snapshot"):
        return {name.removeprefix(prefix): json.loads(data) for name, data in connection.execute(query)}


def freeze_snapshot(database: Database, run: str, name: str, value: object) -> Any:
    """Store the value unless the name is taken, and return whichever value stands."""
    with database.write() as connection:
        row = {"run_id": run, "name": name, "data": encode(value)}
        connection.execute(database.insert(snapshots).on_conflict_do_nothing(), row)
    return load_snapshot(database, run, name)


def load_preference(database: Database, name: str) -> Any:
    with database.read() as connection, intact(None, "a preference"):
        return json.loads(
            connection.scalar(select(preferences.c.data).where(preferences.c.name == name)) or "null"
        )


def save_preference(database: Database, name: str, value: object) -> None:
    statement = database.insert(preferences).on_conflict_do_update(["name"], set_={"data": encode(value)})
    with database.write() as connection:
        connection.execute(statement, {"name": name, "data": encode(value)})


def load_preferences(database: Database, prefix: str) -> list[Any]:
    query = (
        select(preferences.c.data).where(preferences.c.name.startswith(prefix)).order_by(preferences.c.name)
    )
    with database.read() as connection:
        return [json.loads(data) for data in connection.scalars(query)]


def drop_preference(database: Database, name: str) -> None:
    with database.write() as connection:
        connection.execute(preferences.delete().where(preferences.c.name == name))
