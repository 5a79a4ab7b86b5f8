"""Finding the line of a run file that a faulty setting stands on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import plain_name
from bickerbench._core.settings.documents import MAX_SETTINGS_BYTES, read_bytes, to_text
from bickerbench._core.settings.models import ModelSettings
from bickerbench._core.settings.run import RunSettings

_SYNONYMS = {**RunSettings.synonyms, **ModelSettings.synonyms}


@contextmanager
def faults_located_in(run_file: str | PathLike[str] | None) -> Iterator[None]:
    """An error about a setting that the file holds comes to name its line."""
    try:
        yield
    except InputError as error:
        path = Path(run_file).expanduser() if run_file else None
        if path and error._path and path.is_file() and (line := line_of(path, error._path)):
            error.args = (f"{path}, line {line}: {str(error).removeprefix(f'{path}: ')}",)
        error._path = ()
        raise


def line_of(file: Path, path: Sequence[str | int]) -> int | None:
    """Of the deepest part of `path` that the file holds. A list of one may be written as that one."""
    from ruamel.yaml import YAML  # only an error or an export needs it
    from ruamel.yaml.error import YAMLError

    text = to_text(read_bytes(file, MAX_SETTINGS_BYTES), str(file))
    try:
        data: Any = next(iter(YAML().load_all(text)), None)
    except (YAMLError, ValueError, TypeError, RecursionError):
        return None
    line = None
    for part in path:
        keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
        key = next((one for one in keys if _name(one) == _name(part)), None)
        if key is not None and key in (data.lc.data or ()):  # a merged key stands on no line of its own
            line, data = data.lc.data[key][0] + 1, data[key]
        elif line is None:
            return None
    return line


def _name(key: object) -> str:
    return _SYNONYMS.get(plain_name(key), plain_name(key))
