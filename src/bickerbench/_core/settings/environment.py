"""Keys and addresses, from the process and from `.env`."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

from bickerbench._core.errors import InputError
from bickerbench._core.settings.documents import MAX_SETTINGS_BYTES, read_bytes, to_text

# A project's `.env` may serve other programs too, so only these lines are held to our rules.
_OURS = re.compile(r"\w+_API_KEY|\w+_BASE_URL|BICKERBENCH_\w+", re.IGNORECASE)
_MISTYPED = re.compile("[\x00-\x1f\u200b\u2018\u2019\u201c-\u201e\ufeff]")


def load_environment(folder: Path = Path()) -> dict[str, str]:
    """The process's variables over those in the folder's `.env`. Blank values count as unset."""
    pairs = [*_from_file(folder / ".env"), *os.environ.items()]
    return {name: value.strip() for name, value in pairs if value.strip()}


def _from_file(path: Path) -> list[tuple[str, str]]:
    if not path.exists() or path.is_dir():  # a virtual environment is often called .env
        if (misnamed := path.with_name(".env.txt")).is_file():
            raise InputError(f"{misnamed} is not read under that name. Rename it to .env.")
        return []
    from dotenv import dotenv_values

    text = to_text(read_bytes(path, MAX_SETTINGS_BYTES), str(path))
    values = dotenv_values(stream=io.StringIO("".join(_assignments(text, path))))
    return [(name.upper() if _OURS.fullmatch(name) else name, value or "") for name, value in values.items()]


def _assignments(text: str, path: Path) -> Iterator[str]:
    """The lines that set something. Skipping a mistyped address would send text to the wrong place."""
    from dotenv.parser import parse_stream

    for binding in parse_stream(io.StringIO(text)):
        written = binding.original.string
        ours = None if written.lstrip().startswith("#") else _OURS.search(binding.key or written)
        if ours:
            blank = len(written) - len(written.lstrip())
            # The line itself is never quoted, since it holds a key.
            where = f"{path}, line {binding.original.line + written.count(chr(10), 0, blank)}"
            if binding.error or (binding.key != ours.group() and not (binding.key or "").isidentifier()):
                raise InputError(
                    f"{where} is not NAME=value. Write {ours.group()[:60]}=... and close any quote."
                )
            if _MISTYPED.search(binding.value or ""):
                raise InputError(
                    f"{where}: the value of {binding.key} holds a curly quote, an invisible character or a "
                    "backslash escape. Type it again, without quotes."
                )
        if binding.value:
            yield f"{written}\n"
