"""Finding the line of a run file that a faulty setting stands on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import yaml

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
    text = to_text(read_bytes(file, MAX_SETTINGS_BYTES), str(file))
    try:
        node = next(yaml.compose_all(text, yaml.SafeLoader), None)
    except (yaml.YAMLError, RecursionError):
        return None
    line = None
    for part in path:
        if found := next((one for one in _entries(node) if _name(one[0]) == _name(part)), None):
            line, node = found[1].start_mark.line + 1, found[2]
        elif line is None:
            return None
    return line


def _entries(node: yaml.Node | None) -> list[tuple[object, yaml.Node, yaml.Node]]:
    """Each key or place, with the node where it stands and that of its value."""
    if isinstance(node, yaml.MappingNode):
        return [(key.value, key, value) for key, value in node.value]
    return (
        [(at, one, one) for at, one in enumerate(node.value)] if isinstance(node, yaml.SequenceNode) else []
    )


def _name(key: object) -> str:
    return _SYNONYMS.get(plain_name(key), plain_name(key))
