"""Answered calls that the database would not take. They wait in a file until the run is resumed."""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from bickerbench._core.codec import decode, digest, encode
from bickerbench._core.records import Call
from bickerbench._store.batch import Batch, Committer
from bickerbench._store.database import Database
from bickerbench._store.ownership import side_file

SPARE_BYTES = 256 * 1024  # about 200 calls, compressed


@contextmanager
def spare_room(database: Database, run: str) -> Iterator[None]:
    """Set room aside while a run plays, so that its calls in flight can be rescued on a full disk."""
    if database.path:
        with suppress(OSError):
            side_file(database.path, run, "spare").write_bytes(os.urandom(SPARE_BYTES))
    try:
        yield
    finally:
        _give_up_spare(database, run)


def rescue(database: Database, run: str, calls: Sequence[Call]) -> Path | None:
    """Returns the file, or None if no place would take it."""
    _give_up_spare(database, run)
    packed = zlib.compress(encode(calls).encode())
    for path in _places(database, run):
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            with path.open("wb") as file:
                file.write(packed)
                file.flush()
                os.fsync(file.fileno())
            return path
    return None


def store_rescued(database: Database, run: str) -> None:
    """Move rescued calls into the database. The caller owns the run."""
    for path in _places(database, run):
        try:
            calls = decode(list[Call], zlib.decompress(path.read_bytes()).decode())
        except (OSError, zlib.error):  # there is none, or its writing was cut short
            continue
        Committer(database, run, None).commit(Batch(calls=calls), again=True)
    forget_rescued(database, run)


def forget_rescued(database: Database, run: str) -> None:
    _give_up_spare(database, run)
    for path in _places(database, run):
        with suppress(OSError):
            path.unlink()


def _give_up_spare(database: Database, run: str) -> None:
    if database.path:
        with suppress(OSError):
            side_file(database.path, run, "spare").unlink()


def _places(database: Database, run: str) -> list[Path]:
    beside = [side_file(database.path, run, "calls")] if database.path else []
    return [*beside, user_state_path("bickerbench", appauthor=False) / f"{digest(run)}.calls"]
