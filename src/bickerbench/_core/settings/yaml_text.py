"""YAML as its author meant it: values keep their spelling, and a key given twice is an error.

The usual loader turns 007 into 7 and `no` into False, keeps the last of two keys, and follows aliases
without a limit. This one builds the document from the parser's events instead.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from bickerbench._core.errors import InputError
from bickerbench._core.resources import SafeLoader
from bickerbench._core.settings.base import listed
from bickerbench._core.settings.documents import (
    MAX_DEPTH,
    MAX_SETTINGS_BYTES,
    MEGABYTE,
    TOO_DEEP,
    Bare,
    read_bytes,
    to_text,
)

MAX_ALIASED_VALUES = 1_000_000
MAX_ALIASED_TEXT = 256 * MEGABYTE

_NULLS = ("", "~", "null", "Null", "NULL")
_NO_BREAK_SPACE = re.compile(r"^(?=[ \-]*(?:[a-z_]+:)?\xa0)[ \xa0\-]*[a-z_]+:", re.MULTILINE)
_TEXT_TAG = "tag:yaml.org,2002:str"
_QUOTE = "Put text in quotes if it starts with a symbol or holds a colon and a space."


class Items(list[Any]):
    """A list that knows the line on which each item starts."""

    __slots__ = ("lines",)

    def __init__(self) -> None:
        self.lines: list[int] = []


def read_yaml_file(path: Path, *, hint: str = "") -> Any:
    """The one document of a small file, or None if it is empty. `hint` follows "cannot read"."""
    text = to_text(read_bytes(path, MAX_SETTINGS_BYTES, hint=hint), str(path))
    documents = list(yaml_documents(text, str(path)))
    if len(documents) > 1:
        raise InputError(f"{path}, line {documents[1][0]}: a second document. Remove the `---` above it.")
    return documents[0][1] if documents else None


def yaml_documents(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each document that is not empty, after its first line. Unquoted values are `Bare`."""
    # Text copied from a web page has these. YAML takes them for letters, which moves keys without an error.
    if found := "\xa0" in text and _NO_BREAK_SPACE.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"{name}, line {line}: a no-break space (U+00A0) by a key. Type an ordinary space.")
    try:
        yield from _Reader(text, name).documents()
    except yaml.MarkedYAMLError as error:
        marks = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        if "nesting depth" in str(error.problem):  # the parser reads ahead, and has a higher limit
            raise InputError(f"{name}, line {marks[0]}: {TOO_DEEP}") from None
        start = f" {error.context} from line {marks[1]}" if marks[0] != marks[-1] else ""
        tabs = "\t" in text.split("\n", marks[0])[: marks[0]][-1]
        advice = "Indent with spaces, not tabs." if tabs else f"Check the indentation. {_QUOTE}"
        message = f"{name}, line {marks[0]}: not valid YAML ({error.problem}{start}). {advice}"
        raise InputError(message) from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character)
        line = text.count("\n", 0, max(text.find(character), 0)) + 1
        raise InputError(
            f"{name}, line {line}: YAML does not allow the character U+{ord(character):04X}. "
            "Remove it, or write it as an escape inside double quotes."
        ) from None


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self._next = SafeLoader(text).get_event
        self._name = name
        self._anchors: dict[str, tuple[Any, int, int, int]] = {}  # with its values, characters and depth
        self._values = self._characters = self._deepest = 0  # so far, with aliases written out
        self._aliased_values = self._aliased_characters = 0

    def documents(self) -> Iterator[tuple[int, Any]]:
        while event := self._next():
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, 1)) is not None:
                yield _line(event), value

    def _value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag not in (None, _TEXT_TAG):
            raise self._fault(event, f"{event.tag} is read as a YAML tag. {_QUOTE}")
        if event.anchor is None:
            return self._node(event, depth)
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = depth - 1
        value = self._node(event, depth)
        if value is None:
            raise self._fault(event, f"&{event.anchor} is read as a YAML anchor. {_QUOTE}")
        sizes = (self._values - values, self._characters - characters, self._deepest - depth)
        self._anchors[event.anchor] = (value, *sizes)
        self._deepest = max(deepest, self._deepest)
        return value

    def _node(self, event: Any, depth: int) -> Any:
        self._values += 1
        if type(event) is yaml.ScalarEvent:
            self._characters += len(event.value)
            if event.style or event.tag:
                return event.value
            return None if event.value in _NULLS else Bare(event.value)
        self._reach(event, depth)
        return self._mapping(depth) if type(event) is yaml.MappingStartEvent else self._list(depth)

    def _list(self, depth: int) -> Items:
        items = Items()
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth + 1))
            items.lines.append(_line(event))
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        while type(event := self._next()) is not yaml.MappingEndEvent:
            if type(event) is not yaml.ScalarEvent:
                raise self._fault(event, 'a key must be text. Write a placeholder in quotes: "{{prompt}}".')
            if event.value in mapping:
                raise self._fault(
                    event, f"{event.value!r} is given twice. Keep one, or start a list's next item with `- `."
                )
            self._characters += len(event.value)
            value = mapping[event.value] = self._value(self._next(), depth + 1)
            if event.value == "<<" and not all(isinstance(base, dict) for base in listed(value)):
                raise self._fault(event, "`<<` takes an alias of a mapping, such as `<<: *defaults`.")
        if "<<" in mapping:
            for base in listed(mapping.pop("<<")):
                mapping = base | mapping
        return mapping

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._fault(event, f"*{event.anchor} is read as an alias, and names nothing. {_QUOTE}")
        value, values, characters, height = self._anchors[event.anchor]
        self._reach(event, depth + height)
        self._values += values
        self._characters += characters
        self._aliased_values += values
        self._aliased_characters += characters
        if self._aliased_values > MAX_ALIASED_VALUES or self._aliased_characters > MAX_ALIASED_TEXT:
            limit = f"{MAX_ALIASED_VALUES:,} values or {MAX_ALIASED_TEXT // MEGABYTE} MB"
            raise self._fault(event, f"aliases expand past the limit of {limit}. Use fewer.")
        return value

    def _reach(self, event: Any, depth: int) -> None:
        if depth > self._deepest:
            self._deepest = depth
            if depth > MAX_DEPTH:
                raise self._fault(event, TOO_DEEP)

    def _fault(self, event: Any, message: str) -> InputError:
        return InputError(f"{self._name}, line {_line(event)}: {message}")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
