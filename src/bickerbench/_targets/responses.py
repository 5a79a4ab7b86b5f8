"""An application's response, whole or streamed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from bickerbench._core.text import shorten
from bickerbench._targets.paths import leaves, values_at
from bickerbench._targets.streams import Piece, pieces_of

# What stands before the name of a header or a cookie, where a setting otherwise takes a path.
HEADER, COOKIE = "header:", "cookie:"


@dataclass(frozen=True, slots=True)
class Response:
    pieces: list[Piece]  # with keys hidden
    content_type: str = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)  # under names in lower case
    unhidden: str = field(default="", repr=False)  # its text, if that held a key

    def value(self, path: str) -> str | int | None:
        return next((one for one in self.at(path) if isinstance(one, str | int) and one != ""), None)

    def issued(self, source: str) -> str | int | None:
        """A value that must be sent back as it came, though it may be a key."""
        if source.lower().startswith(HEADER):
            return self.headers.get(source[len(HEADER) :].strip().lower()) or None
        if source.startswith(COOKIE):  # which is read from the jar
            return None
        as_it_came = Response(pieces_of(self.unhidden, self.content_type)) if self.unhidden else self
        return as_it_came.value(source)

    def at(self, path: str) -> Iterator[Any]:
        for one in self.pieces:
            if isinstance(one.data, dict | list):
                yield from values_at(one.data, path)

    def text_paths(self) -> list[str]:
        found = (
            ".".join(steps)
            for one in self.pieces
            for steps, value in leaves(one.data)
            if steps and value and isinstance(value, str)
        )
        return list(dict.fromkeys(islice(found, 2000)))

    def hint(self) -> str:
        if paths := self.text_paths():
            return f"It has text at: {shorten(', '.join(paths[:12]), 400)}."
        opening = self.pieces[0].raw if self.pieces else ""
        return f"It is: {shorten(opening, 200)!r}" if opening else "It is empty."


def cookie_in(jar: Mapping[str, str], source: str) -> str | None:
    """None too if `source` names no cookie."""
    return jar.get(source.removeprefix(COOKIE).strip()) if source.startswith(COOKIE) else None
