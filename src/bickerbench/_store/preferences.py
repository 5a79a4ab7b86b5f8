"""Small facts about the installation, which belong to no run."""

import json
from typing import Any

from sqlalchemy import select

from bickerbench._codec import encode
from bickerbench._store.database import Database
from bickerbench._store.schema import preferences


def load_preference(database: Database, name: str) -> Any:
    with database.read() as connection:
        return json.loads(
            connection.scalar(select(preferences.c.data).where(preferences.c.name == name)) or "null"
        )


def save_preference(database: Database, name: str, value: object) -> None:
    statement = database.insert(preferences).on_conflict_do_update(["name"], set_={"data": encode(value)})
    with database.write() as connection:
        connection.execute(statement, {"name": name, "data": encode(value)})
