"""Finding the line of a run file that a faulty setting stands on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import yaml

from bickerbench._core.errors import InputError
from bickerbench._core.resources import SafeLoader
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
    """Of the deepest part of `path` that the file holds."""
    text = to_text(read_bytes(file, MAX_SETTINGS_BYTES), str(file))
    node, line = next(iter(yaml.compose_all(text, SafeLoader)), None), None
    for part in path:
        if found := _child(node, part):
            line, node = found[0].start_mark.line + 1, found[1]
        elif line is None:
            return None
    return line


def _child(node: yaml.Node | None, part: str | int) -> tuple[yaml.Node, yaml.Node] | None:
    """Its key and its value. A list of one may be written as that one, so a place may have no node."""
    if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
        return node.value[part], node.value[part]
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return next(((key, value) for key, value in pairs if _name(key.value) == _name(part)), None)


def _name(key: object) -> str:
    return _SYNONYMS.get(plain_name(key), plain_name(key))
