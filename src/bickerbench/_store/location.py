"""Where a database is. A URL may hold a password, so no message here repeats one."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bickerbench._core.errors import InputError
from bickerbench._core.settings import load_environment

_MEANT_FOR_A_SERVER = re.compile(r"^postgres(ql)?:|\bpassword=", re.IGNORECASE)
_FORMS = "Give a file's path, or postgresql://USER:PASSWORD@HOST:PORT/NAME."


def locate(location: str | os.PathLike[str] | None) -> URL:
    text = os.fspath(location or load_environment().get("BICKERBENCH_DB") or _default_path()).strip()
    if "://" not in text and not _MEANT_FOR_A_SERVER.search(text):
        return _file(text)
    if text.count("@") > 1:
        # The parser would take the password's tail for the host, which errors do name.
        raise InputError(
            "The database URL has two @ signs. Write the one in the password as %40.", field="db"
        )
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise InputError(f"The database URL cannot be read. {_FORMS}", field="db") from None
    kind = url.get_backend_name().lower()
    if kind in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if kind == "sqlite":
        return _file(url.database or "")
    raise InputError(f"BickerBench cannot use a {kind} database. {_FORMS}", field="db")


def public_name(url: URL) -> str:
    """How messages name the database."""
    if url.drivername == "sqlite":
        return url.database or ""
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def is_missing_file(url: URL) -> bool:
    return url.drivername == "sqlite" and not Path(url.database or "").exists()


def _file(text: str) -> URL:
    if text in ("", ":memory:") or "\x00" in text:
        raise InputError(f"Runs are kept on disk, so the database needs a place. {_FORMS}", field="db")
    return URL.create("sqlite", database=str(Path(text).expanduser().resolve()))


def _default_path() -> Path:
    return user_data_path("bickerbench", appauthor=False) / "bickerbench.db"
