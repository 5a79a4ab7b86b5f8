"""Writing to `.env`, the one place where credentials are kept."""

import io
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile

from bickerbench._core.errors import InputError
from bickerbench._core.settings.documents import to_text

ENV_FILE = Path(".env")

_writing = threading.Lock()


def save_variables(values: Mapping[str, str], *, drops: Callable[[str], bool] = lambda name: False) -> None:
    """Set these, and remove each name that `drops` picks. Only its owner can then read the file."""
    from dotenv.parser import parse_stream

    escaped = {name: value.replace("\\", "\\\\").replace("'", "\\'") for name, value in values.items()}
    path = ENV_FILE.resolve()
    try:
        with _writing:
            before = to_text(path.read_bytes(), str(ENV_FILE)) if path.is_file() else ""
            named = [
                ((one.key or "").upper(), one.original.string) for one in parse_stream(io.StringIO(before))
            ]
            kept = "".join(text for name, text in named if not (name in values or drops(name)))
            if kept == before and not values:
                return
            lines = [*kept.splitlines(), *(f"{name}='{value}'" for name, value in escaped.items()), ""]
            with NamedTemporaryFile(
                "w", encoding="utf-8", dir=path.parent, prefix=".env.", delete=False
            ) as file:
                file.write("\n".join(lines))
            Path(file.name).replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {ENV_FILE}: {error.strerror}. Work in another folder.") from None
