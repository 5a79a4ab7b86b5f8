"""Sign-in tokens for a shared server. Only their hashes are stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import select

from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.text import printable
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.schema import tokens

AccessRole = Literal["viewer", "reviewer", "runner", "admin"]
ROLES: tuple[AccessRole, ...] = get_args(AccessRole)  # each may do all that the one before it may
MAX_NAME_LENGTH = 80

_PEOPLE = select(tokens.c.name, tokens.c.role, tokens.c.created_at).order_by(tokens.c.name)


@dataclass(frozen=True, slots=True)
class Person:
    """The holder of a token."""

    name: str
    role: AccessRole
    created_at: float

    def may(self, role: AccessRole) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def create_token(name: str, role: str, *, db: DatabaseLike = None) -> str:
    """A new token for one person. It cannot be shown again."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"A name has 1 to {MAX_NAME_LENGTH} printable characters.", field="name")
    known = next((one for one in ROLES if one == role.strip().lower()), None)
    if known is None:
        raise InputError(f"{role!r} is no role. Choose from: {', '.join(ROLES)}.", field="role")
    token = f"bb_{secrets.token_urlsafe(32)}"
    row = {"name": name, "role": known, "created_at": time.time(), "hash": _hash(token)}
    with opened(db) as database, database.write() as connection:
        if not database.add_new(connection, tokens, row):
            raise InputError(f"{name} has a token. Revoke it first, or choose another name.", field="name")
    return token


def revoke_token(name: str, *, db: DatabaseLike = None) -> None:
    """It stops working at once. The person's reviews keep their author."""
    with opened(db) as database, database.write() as connection:
        if not connection.execute(tokens.delete().where(tokens.c.name == printable(name).strip())).rowcount:
            raise NotFoundError(f"{name!r} has no token. `bickerbench token list` shows who has one.")


def people(*, db: DatabaseLike = None) -> list[Person]:
    """Everyone who has a token."""
    with opened(db) as database, database.read() as connection:
        return [Person(*row) for row in connection.execute(_PEOPLE)]


def authenticate(token: str, *, db: DatabaseLike = None) -> Person | None:
    with opened(db) as database, database.read() as connection:
        row = connection.execute(_PEOPLE.where(tokens.c.hash == _hash(token.strip()))).first()
    return Person(*row) if row else None


def _hash(token: str) -> str:
    # A token has 256 random bits, so a slow hash or a salt would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
