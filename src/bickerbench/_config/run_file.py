"""Reading a run file."""

from pathlib import Path
from typing import Any

import yaml

from bickerbench._config.settings import RunSettings, make_settings
from bickerbench._errors import InputError


def read_run_file(path: Path) -> dict[str, Any]:
    """The file's settings, checked. Paths in it are taken from the file's own folder."""
    try:
        values = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. `bickerbench init` writes one.") from None
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold settings such as `target: ollama:llama3.2:3b`, one a line.")
    settings = make_settings(values, where=str(path))
    named = RunSettings.canonical(values)
    if settings.cases:
        named["cases"] = [str(path.parent / Path(file).expanduser()) for file in settings.cases]
    if settings.accepted:
        named["accepted"] = str(path.parent / settings.accepted)
    return named
