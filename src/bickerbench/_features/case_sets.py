"""Cases outside a run: the bundled library, a user's files, and the user's saved sets."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from sqlalchemy import select

from bickerbench._cases.families.drawing import draw_cases
from bickerbench._cases.files.reading import CaseFile, parse_case_file, read_case_file
from bickerbench._cases.for_applications import application_families, families_for
from bickerbench._cases.library import LISTS, library_version, load_library
from bickerbench._cases.selection import checked_case, joined, narrowed
from bickerbench._checks.registry import CheckRegistry
from bickerbench._core.codec import decode, encode, fields_of
from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Case
from bickerbench._core.settings import make_settings
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.schema import saved_cases as stored_cases

MAX_NAME = 100


@dataclass(frozen=True, slots=True)
class SavedSet:
    name: str
    count: int
    saved_at: float


def library(version: str | None = None, *, seed: int = 0, **narrowing: Any) -> list[Case]:
    """The bundled cases. Version 3 draws them as a run would, given `limit`, `languages` and the like."""
    return draw(version, seed=seed, **narrowing)


def draw(
    source: CaseFile | list[Case] | str | None, *, application: bool = False, **narrowing: Any
) -> list[Case]:
    """From a file, a list or a version of the library. Fixed cases come before their secrets are drawn."""
    settings = make_settings(narrowing)
    if isinstance(source, CaseFile):
        if source._families:
            return draw_cases(source._families, settings)
        source = source.cases
    elif not isinstance(source, list):
        if (version := library_version(source)) not in LISTS:
            return draw_cases(application_families() if application else families_for(settings), settings)
        source = load_library(version)
    return narrowed(source, settings)[: settings.limit]


def read_cases(
    file: str | PathLike[str], *, data: bytes | None = None, columns: Mapping[str, str] | None = None
) -> CaseFile:
    """A case file, and how it was read. With `data`, such as an upload, `file` is only its name."""
    if data is None:
        read = read_case_file(Path(file).expanduser(), columns=columns)
    else:
        read = parse_case_file(data, str(file), columns=columns)
    checks = CheckRegistry(Plugins())
    for case, place in zip(read.cases, read.places, strict=True):
        try:
            if case.checks:
                checks.for_case(case)
        except InputError as error:
            raise InputError(f"{read.name}, {place}: {error}", field="cases") from None
    return read


def save_cases(name: str, cases: Sequence[Case], *, db: DatabaseLike = None) -> SavedSet:
    """Keep cases in the database under a name, where the web app offers them."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"Give the cases a name of 1 to {MAX_NAME} printable characters.", field="name")
    if not cases:
        raise InputError("There are no cases to save.", field="cases")
    saved = SavedSet(name, len(cases), time.time())
    row = fields_of(saved) | {"data": encode(list(map(checked_case, cases)))}
    with opened(db) as database, database.write() as connection:
        if not database.add_new(connection, stored_cases, row):
            raise InputError(
                f"Cases are already saved as {name!r}. Remove those, or choose another name.", field="name"
            )
    return saved


def saved_sets(*, db: DatabaseLike = None) -> list[SavedSet]:
    query = select(stored_cases.c.name, stored_cases.c["count"], stored_cases.c.saved_at)
    with opened(db) as database, database.read() as connection:
        return sorted((SavedSet(*row) for row in connection.execute(query)), key=lambda one: one.name.lower())


def saved_cases(*names: str, db: DatabaseLike = None) -> list[Case]:
    """The cases saved under these names, ready for `run(cases=...)`."""
    with opened(db) as database:
        return joined([(name, _load(database, name)) for name in dict.fromkeys(names)])


def remove_cases(name: str, *, db: DatabaseLike = None) -> None:
    """Remove a saved set. Runs that used it keep their own copy."""
    with opened(db) as database, database.write() as connection:
        if not connection.execute(stored_cases.delete().where(stored_cases.c.name == name)).rowcount:
            raise _not_found(name)


def _load(database: Database, name: str) -> list[Case]:
    with database.read() as connection:
        data = connection.scalar(select(stored_cases.c.data).where(stored_cases.c.name == name))
    if data is None:
        raise _not_found(name)
    return decode(list[Case], data)


def _not_found(name: str) -> NotFoundError:
    return NotFoundError(
        f"No cases are saved as {name!r}.", hint="`bickerbench cases --saved` lists the names."
    )
