"""The values of a stored run's private variables."""

from collections.abc import Iterator

from bickerbench._core.records import Run
from bickerbench._core.settings import RunSettings, load_environment, make_settings
from bickerbench._core.settings.variables import private_variables, with_values
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshots

# Names a snapshot of a variable that a call has given away. The database holds its value by then, and this
# lets it be masked where the variable is no longer set, or has changed.
REVEALED = "revealed/"


def revealed_values(database: Database, run: str) -> list[tuple[str, str]]:
    return [(name, value) for name, value in load_snapshots(database, run, REVEALED).values()]


def known_settings(database: Database, run: Run) -> RunSettings:
    """With the values of its variables, for reading its rounds. They are never stored."""
    return next(readings(database, run))


def readings(database: Database, run: Run) -> Iterator[RunSettings]:
    """With the values that came out, and then with each other value that a variable has had."""
    settings = make_settings(run.settings)
    if not any(map(private_variables, settings.targets)):
        yield settings
        return
    revealed, environment = revealed_values(database, run.id), load_environment()
    yield with_values(settings, environment | dict(revealed))
    yield with_values(settings, environment)
    yield from (with_values(settings, environment | {name: value}) for name, value in revealed)
