"""Stored records that no longer read as they were written."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from bickerbench._core.errors import StoreError


@contextmanager
def intact(run: str | None, what: str) -> Iterator[None]:
    """Around the decoding of a stored record."""
    try:
        yield
    except (ValueError, TypeError, LookupError, zlib.error) as error:
        if not run:
            raise StoreError(f"The database is damaged: {what} cannot be read. Restore a backup.") from error
        raise StoreError(
            f"Run {run} is damaged: {what} of it cannot be read. Restore a backup, or delete the run.",
            hint=f"`bickerbench delete {run}` does that.",
        ) from error
