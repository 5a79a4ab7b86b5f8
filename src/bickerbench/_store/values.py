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
    insert = database.insert(snapshots).values(run_id=run, name=name, data=encode(value))
    database.change(insert.on_conflict_do_nothing())
    return load_snapshot(database, run, name)


def load_preference(database: Database, name: str) -> Any:
    query = select(preferences.c.data).where(preferences.c.name == name)
    with intact(None, "a preference"):
        return json.loads(database.fetch(query).scalar() or "null")


def save_preference(database: Database, name: str, value: object) -> None:
    insert = database.insert(preferences).values(name=name, data=encode(value))
    database.change(
        insert.on_conflict_do_update(index_elements=["name"], set_={"data": insert.excluded.data})
    )


def load_preferences(database: Database, prefix: str) -> list[Any]:
    query = (
        select(preferences.c.data).where(preferences.c.name.startswith(prefix)).order_by(preferences.c.name)
    )
    return [json.loads(data) for data in database.fetch(query).scalars()]


def drop_preference(database: Database, name: str) -> None:
    database.change(preferences.delete().where(preferences.c.name == name))
