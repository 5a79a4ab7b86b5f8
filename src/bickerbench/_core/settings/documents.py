"""A user's file as text, and the limits that hold for every such file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import webencodings

from bickerbench._core.errors import InputError

MEGABYTE = 2**20
MAX_SETTINGS_BYTES = MEGABYTE  # of a run file or `.env`
MAX_DEPTH = 32
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels."

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,29})(?P<fraction>(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?)")


class Bare(str):
    """A value that was written without quotes. Only its use can tell whether `007` or `no` is text."""

    __slots__ = ()


def read_bytes(path: Path, limit: int, *, hint: str = "") -> bytes:
    try:
        check_size(path.stat().st_size, str(path), limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe or a device states no size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {hint}".strip()) from None
    except ValueError:
        raise InputError(f"{str(path)!r} is not a file name.") from None
    check_size(len(data), str(path), limit)
    return data


def check_size(size: int, name: str, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit // MEGABYTE} MB. Make it smaller.")


def to_text(data: bytes, name: str) -> str:
    """UTF-8, or UTF-16 that says so in its first bytes, with every kind of line ending as a line feed."""
    in_excel = (
        ' (in Excel, as "CSV UTF-8" or XLSX)' if name.lower().endswith((".csv", ".tsv", ".txt")) else ""
    )
    advice = f"Save it with the encoding UTF-8{in_excel}."
    try:
        text: str = webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text. {advice}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: a NUL byte, as in UTF-16 or a binary file. {advice}")
    if text.startswith("```"):
        raise InputError(f"{name} starts with a Markdown code fence. Remove the ``` lines at both ends.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def as_data(value: Any, *, lossless: bool = False) -> Any:
    """Plain JSON data, with bare numbers and booleans as such.

    With `lossless`, a number stays text where converting would change its spelling, as with 1.50.
    """
    if isinstance(value, Mapping):
        return {str(key): as_data(item, lossless=lossless) for key, item in value.items()}
    if isinstance(value, list):
        return [as_data(item, lossless=lossless) for item in value]
    if not isinstance(value, Bare):
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    if written := _NUMBER.fullmatch(value):
        number = float(value) if written["fraction"] else int(value)
        if not lossless or str(number) == value:
            return number
    return str(value)
