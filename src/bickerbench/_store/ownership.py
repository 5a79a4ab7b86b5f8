"""Who is working on a run. The lock dies with its process, so a killed run can be resumed at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from bickerbench._errors import RunBusyError
from bickerbench._store.database import Database


@contextmanager
def own_run(database: Database, run: str, *, patience: float = 1.0) -> Iterator[None]:
    """Hold the run for this process. The patience outlasts another process's `is_owned`."""
    folder = database.path.with_name(database.path.name + ".locks")
    folder.mkdir(exist_ok=True)
    lock = FileLock(folder / f"{run}.lock", timeout=patience, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise RunBusyError(f"Run {run} is running in another process. Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def is_owned(database: Database, run: str) -> bool:
    try:
        with own_run(database, run, patience=0.02):
            return False
    except RunBusyError:
        return True
