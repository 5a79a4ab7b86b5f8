"""Data files that ship inside the package."""

from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

import yaml

# The C loader is ten times faster, and some builds of PyYAML lack it.
SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@cache
def bundled_text(path: str) -> str:
    """A file by its path inside the package, such as `_judging/prompts/judge.txt`."""
    return files("bickerbench").joinpath(path).read_text(encoding="utf-8")


def bundled_yaml(path: str) -> Any:
    return yaml.load(bundled_text(path), Loader=SafeLoader)


def fill(path: str, **values: object) -> str:
    """A prompt file with its `$names` filled in. Values are never scanned for further names."""
    return Template(bundled_text(path)).substitute(values).strip()
