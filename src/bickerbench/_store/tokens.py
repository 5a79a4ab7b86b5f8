"""Sign-in tokens, of which only a hash is kept."""

from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import select

from bickerbench._store.database import Database
from bickerbench._store.schema import tokens

AccessRole = Literal["viewer", "reviewer", "runner"]
ROLES: tuple[AccessRole, ...] = get_args(AccessRole)  # each may do all that the one before it may

_PEOPLE = select(tokens.c.name, tokens.c.role, tokens.c.created_at).order_by(tokens.c.name)


@dataclass(frozen=True, slots=True)
class Person:
    """The holder of a token."""

    name: str
    role: AccessRole
    created_at: float

    def may(self, role: AccessRole) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def add_token(database: Database, person: Person, hash: str) -> bool:
    """False if the name is taken."""
    row = {"name": person.name, "role": person.role, "created_at": person.created_at, "hash": hash}
    with database.write() as connection:
        return database.add_new(connection, tokens, row)


def find_person(database: Database, hash: str) -> Person | None:
    with database.read() as connection:
        row = connection.execute(_PEOPLE.where(tokens.c.hash == hash)).first()
    return Person(*row) if row else None


def list_people(database: Database) -> list[Person]:
    with database.read() as connection:
        return [Person(*row) for row in connection.execute(_PEOPLE)]


def remove_token(database: Database, name: str) -> bool:
    with database.write() as connection:
        return connection.execute(tokens.delete().where(tokens.c.name == name)).rowcount > 0
