"""Writing a file that the user named, without ever losing what was there."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from bickerbench._core.errors import InputError
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.documents import MAX_SETTINGS_BYTES, to_text
from bickerbench._core.settings.yaml_text import read_yaml_file
from bickerbench._store.database import Database

_KEYS = re.compile(r"\.env(?:\..*)?|.*\.env", re.IGNORECASE)
_NAMES_TARGETS = re.compile(r"^targets? *:", re.IGNORECASE | re.MULTILINE)
_OPENS_WITH_A_KEY = re.compile(r"""(?:\s|#.*\n|---\s)*(?:\{\s*)?["']?\w[\w -]{0,30}["']?:""")


@contextmanager
def replacing(
    path: str | os.PathLike[str],
    database: Database | None = None,
    inputs: Iterable[str | os.PathLike[str]] = (),
) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block succeeds, and vanishes if not.

    `inputs` are the files that the command's result was made from.
    """
    named = Path(path).expanduser()
    try:
        if named.exists() and not named.is_file():
            with named.open("wb") as file:  # a pipe or a device, such as /dev/stdout; a folder raises
                yield file
            return
        final = named.resolve()
        if work := _work_in(named, final, database, inputs):
            raise InputError(f"{path} {work}, and would be lost. Choose another file.", field="output")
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


def write_new(path: Path, text: str, *, advice: str = "Choose another file.") -> None:
    """A file that is not there yet."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. {advice}") from None


def _work_in(
    named: Path, final: Path, database: Database | None, inputs: Iterable[str | os.PathLike[str]]
) -> str:
    """What the user would lose, if the file is no earlier result."""
    if database and str(final) in (database.name + ending for ending in ("", "-wal", "-shm", "-journal")):
        return "is a database"
    if any(_KEYS.fullmatch(one.name) for one in (named, final)) or _is_among(final, [".env"]):
        return "is for keys"
    if not final.exists():
        return ""
    with final.open("rb") as file:
        opening = file.read(MAX_SETTINGS_BYTES + 1)
    if opening.startswith(b"SQLite format 3\0"):
        return "is a database"
    if _is_among(final, inputs):
        return "is one of this command's inputs"
    return "is a run file" if len(opening) <= MAX_SETTINGS_BYTES and _is_run_file(final, opening) else ""


def _is_among(path: Path, others: Iterable[str | os.PathLike[str]]) -> bool:
    there = (one for other in others if (one := Path(other).expanduser()).exists())
    return path.exists() and any(map(path.samefile, there))


def _is_run_file(path: Path, content: bytes) -> bool:
    """One with a mistake in it is still somebody's work."""
    with suppress(InputError, ValueError):
        if _NAMES_TARGETS.search(text := to_text(content, str(path))) and path.suffix.lower() in (
            ".yaml",
            ".yml",
        ):
            return True
        document = read_yaml_file(path) if _OPENS_WITH_A_KEY.match(text) else None
        return isinstance(document, dict) and bool(RunSettings.canonical(document))
    return False
