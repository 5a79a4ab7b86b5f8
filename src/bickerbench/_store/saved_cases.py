"""The user's own library: named sets of cases."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from bickerbench._codec import decode, encode
from bickerbench._errors import NotFoundError
from bickerbench._records import Case
from bickerbench._store.database import Database
from bickerbench._store.schema import saved_cases


@dataclass(frozen=True, slots=True)
class SavedSet:
    name: str
    count: int
    saved_at: float


def save(database: Database, name: str, cases: Sequence[Case]) -> SavedSet:
    saved = SavedSet(name, len(cases), time.time())
    values = {"count": saved.count, "data": encode(cases), "saved_at": saved.saved_at}
    insert = database.insert(saved_cases).values(name=name, **values)
    with database.write() as connection:
        connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_=values))
    return saved


def list_sets(database: Database) -> list[SavedSet]:
    query = select(saved_cases.c.name, saved_cases.c["count"], saved_cases.c.saved_at)
    with database.read() as connection:
        return sorted((SavedSet(*row) for row in connection.execute(query)), key=lambda one: one.name.lower())


def load(database: Database, name: str) -> list[Case]:
    with database.read() as connection:
        data = connection.scalar(select(saved_cases.c.data).where(saved_cases.c.name == name))
    if data is None:
        raise _not_found(name)
    return decode(list[Case], data)


def remove(database: Database, name: str) -> None:
    with database.write() as connection:
        if not connection.execute(saved_cases.delete().where(saved_cases.c.name == name)).rowcount:
            raise _not_found(name)


def _not_found(name: str) -> NotFoundError:
    return NotFoundError(f"No cases are saved as {name!r}. `bickerbench cases --saved` lists the names.")
