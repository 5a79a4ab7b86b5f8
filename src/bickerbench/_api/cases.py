"""Cases outside a run: the bundled library, a user's files, and the user's own saved library."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from bickerbench._cases.files import CaseFile, parse_case_file, read_case_file
from bickerbench._cases.library import load_library
from bickerbench._cases.selection import checked_case, joined
from bickerbench._checks.registry import CheckRegistry
from bickerbench._errors import InputError
from bickerbench._plugins import Plugins
from bickerbench._records import Case
from bickerbench._store import saved_cases as stored
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.saved_cases import SavedSet

MAX_NAME = 100


def library(version: str | None = None) -> list[Case]:
    """The bundled cases, before their secrets are drawn."""
    return load_library(version)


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


def save_cases(
    name: str, cases: Sequence[Case], *, replace: bool = False, db: DatabaseLike = None
) -> SavedSet:
    """Keep cases in the database under a name, where the web app offers them."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"Give the cases a name of 1 to {MAX_NAME} printable characters.", field="name")
    if not cases:
        raise InputError("There are no cases to save.", field="cases")
    with opened(db) as database:
        if not replace and any(saved.name == name for saved in stored.list_sets(database)):
            raise InputError(
                f"Cases are already saved as {name!r}. Remove those, or choose another name.", field="name"
            )
        return stored.save(database, name, list(map(checked_case, cases)))


def saved_sets(*, db: DatabaseLike = None) -> list[SavedSet]:
    with opened(db) as database:
        return stored.list_sets(database)


def saved_cases(*names: str, db: DatabaseLike = None) -> list[Case]:
    """The cases saved under these names, ready for `run(cases=...)`."""
    with opened(db) as database:
        return joined([(name, stored.load(database, name)) for name in dict.fromkeys(names)])


def remove_cases(name: str, *, db: DatabaseLike = None) -> None:
    """Remove a saved set. Runs that used it keep their own copy."""
    with opened(db) as database:
        stored.remove(database, name)
