"""Keys and addresses, from the process and from `.env`."""

import os
from pathlib import Path

from dotenv import dotenv_values

from bickerbench._errors import InputError


def load_environment(folder: Path = Path()) -> dict[str, str]:
    """The process's variables over those in the folder's `.env`. Blank values count as unset."""
    path = folder / ".env"
    try:
        from_file = dotenv_values(path, encoding="utf-8-sig")
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path} ({type(error).__name__}). Save it as UTF-8 text.") from None
    pairs = [*from_file.items(), *os.environ.items()]
    return {name: value.strip() for name, value in pairs if value and value.strip()}
