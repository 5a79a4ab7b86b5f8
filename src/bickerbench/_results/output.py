"""Writing a file that the user named, without ever losing what was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from bickerbench._core.errors import InputError
from bickerbench._store.database import Database


@contextmanager
def replacing(path: str | os.PathLike[str], database: Database | None = None) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block succeeds, and vanishes if not."""
    named = Path(path).expanduser()
    try:
        if named.exists() and not named.is_file():
            with named.open("wb") as file:  # a pipe or a device, such as /dev/stdout; a folder raises
                yield file
            return
        final = named.resolve()
        _spare_databases(final, database)
        final.parent.mkdir(parents=True, exist_ok=True)
        partial = final.with_name(f".{secrets.token_hex(4)}.partial")
        try:
            with partial.open("xb") as file:
                if final.exists():
                    shutil.copymode(final, partial)
                yield file
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Choose another file.", field="output"
        ) from None


def _spare_databases(path: Path, database: Database | None) -> None:
    endings = ("", "-wal", "-shm", "-journal")
    is_database = bool(database and str(path) in (database.name + ending for ending in endings))
    if not is_database and path.exists():
        with path.open("rb") as file:
            is_database = file.read(16) == b"SQLite format 3\0"
    if is_database:
        raise InputError(f"{path} is a database, and would be lost. Choose another file.", field="output")
