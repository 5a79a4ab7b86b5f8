"""Sign-in tokens for a shared server."""

import hashlib
import secrets
import time

from bickerbench._errors import InputError, NotFoundError
from bickerbench._store import tokens
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.tokens import ROLES, Person
from bickerbench._text import printable

MAX_NAME_LENGTH = 80


def create_token(name: str, role: str, *, db: DatabaseLike = None) -> str:
    """A new token for one person. It cannot be shown again."""
    name = name.strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"A name has 1 to {MAX_NAME_LENGTH} printable characters.", field="name")
    known = next((one for one in ROLES if one == role.strip().lower()), None)
    if known is None:
        raise InputError(f"{role!r} is no role. Choose from: {', '.join(ROLES)}.", field="role")
    token = f"bb_{secrets.token_urlsafe(32)}"
    with opened(db) as database:
        if not tokens.add_token(database, Person(name, known, time.time()), _hash(token)):
            raise InputError(f"{name} has a token. Revoke it first, or choose another name.", field="name")
    return token


def revoke_token(name: str, *, db: DatabaseLike = None) -> None:
    """It stops working at once. The person's reviews keep their author."""
    with opened(db) as database:
        if not tokens.remove_token(database, printable(name).strip()):
            raise NotFoundError(f"{name!r} has no token. `bickerbench token list` shows who has one.")


def people(*, db: DatabaseLike = None) -> list[Person]:
    """Everyone who has a token."""
    with opened(db) as database:
        return tokens.list_people(database)


def authenticate(token: str, *, db: DatabaseLike = None) -> Person | None:
    with opened(db) as database:
        return tokens.find_person(database, _hash(token.strip()))


def _hash(token: str) -> str:
    # A token has 256 random bits, so a slow hash or a salt would add nothing.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
