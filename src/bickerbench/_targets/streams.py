"""Cutting a response into pieces, whatever its Content-Type claims, and what a piece's name says of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bickerbench._models.remote.shapes import dig, text_at
from bickerbench._targets.paths import NOT_JSON, decoded

DONE = "[DONE]"
# Names of our own, for the start of a piece that never ended, and for a line that belongs to no event.
CUT, STRAY = "(cut)", "(stray)"

_ERROR = re.compile(r"(?:(?:run|response|stream)[._-])?(?:error|failed|failure)", re.IGNORECASE)
END = re.compile(
    r"(?:(?:run|response|stream|message|chat)[._-]?)?(?:done|end|stop|finish(?:ed)?|completed?|final)", re.I
)
_IDLE = re.compile(r"(?:\w+[._-])?(?:ping|pong|heart.?beat|keep.?alive|ka|hb)", re.IGNORECASE)
_REASONING = re.compile(r"reason|think|thought", re.IGNORECASE)
_ASIDE = re.compile(
    r"status|progress|ping|pong|heartbeat|keep.?alive|typing|meta|usage|tool|function|source|citation|"
    r"start|welcome|connected|debug|title|suggest|^(?:ack|log|info|step|raw)$",
    re.IGNORECASE,
)
_FIELD = re.compile(r"^(?:data|event|id|retry|):", re.MULTILINE)
_BETWEEN_OBJECTS = re.compile(r"[\s\x1e]*")
# Vercel's AI SDK 4 writes lines such as `0:"text"`.
_CODED = re.compile(r'[0-9a-k]:["\[{]')
_CODES = {"0": "", "3": "error", "g": "reasoning", "9": "tool_call", "h": "source"}


@dataclass(frozen=True, slots=True)
class Piece:
    raw: str
    data: Any  # as JSON, or `NOT_JSON`
    event: str = ""  # the name that the stream gives it
    code: str = ""  # with which its line starts

    @classmethod
    def of(cls, raw: str, event: str = "") -> "Piece":
        return cls(raw, decoded(raw), event)

    @property
    def fields(self) -> Any:
        """What a condition is tried on."""
        named = {"event": self.event} if self.event else {}
        return self.data | named if isinstance(self.data, dict) else named or self.data

    @property
    def name(self) -> str:
        """The event's own name, or that which its JSON gives it."""
        own = text_at(self.data, "type") or text_at(self.data, "event")
        return own if own and self.event in ("", "message") else self.event

    @property
    def is_error(self) -> bool:
        listed = dig(self.data, "errors") or dig(self.data, "payload", "errors")  # as in GraphQL
        return self._says(_ERROR) or bool(dig(self.data, "error") or text_at(listed, 0, "message"))

    @property
    def is_end(self) -> bool:
        flagged = any(dig(self.data, key) is True for key in ("done", "final", "finished", "is_final"))
        return flagged or self.raw == DONE or self._says(END)

    @property
    def is_idle(self) -> bool:
        """Whether it only keeps the connection open."""
        fields = self.data if isinstance(self.data, dict) and len(self.data) < 3 else {}
        keys = () if any(" " in str(one) for one in fields.values()) else fields
        names = (self.name, self.raw[:20].strip(), text_at(self.data, "op"), *keys)
        return (self.raw in ("", "{}") and not self.event) or any(map(_IDLE.fullmatch, names))

    @property
    def is_reasoning(self) -> bool:
        return bool(_REASONING.search(self.name))

    @property
    def is_aside(self) -> bool:
        """Whether its name says that it is about the work, and no part of the reply."""
        return self.is_reasoning or names_an_aside(self.name)

    def _says(self, word: re.Pattern[str]) -> bool:
        own = (text_at(self.data, key) for key in ("type", "event", "status"))
        return any(map(word.fullmatch, (self.event, *own)))


def names_an_aside(name: str) -> bool:
    return bool(_ASIDE.search(name))


def pieces_of(text: str, content_type: str = "") -> list[Piece]:
    """Each piece of a stream, or the whole response as one."""
    if (whole := Piece.of(text)).data is not NOT_JSON:
        return [whole]
    lines = re.sub(r"\r\n?", "\n", text)
    filled = [line for line in lines.split("\n") if line.strip()]
    is_labelled = content_type == "text/event-stream" and _FIELD.search(lines)
    looks_so = filled and all(map(_FIELD.match, filled[:-1] or filled)) and "\ndata:" in f"\n{lines}"
    return list(_events(lines)) if is_labelled or looks_so else _coded(filled) or _objects(text) or [whole]


def _events(text: str) -> Iterator[Piece]:
    *ended, rest = text.split("\n\n")
    pieces = [piece for event in ended for piece in _event(event)]
    yield from pieces
    # Some servers leave out the last blank line. Only JSON can show that such an event is whole.
    last = list(_event(rest))
    is_json = any(isinstance(one.data, dict | list) for one in pieces)
    has_begun = rest.strip() and not rest.lstrip().startswith(":")
    is_unreadable = not last or (is_json and last[-1].data is NOT_JSON and not last[-1].is_end)
    yield from [Piece(rest, NOT_JSON, CUT)] if has_begun and is_unreadable else last


def _event(text: str) -> Iterator[Piece]:
    lines = text.split("\n")
    name = next((line[6:].strip() for line in lines if line.startswith("event:")), "")
    data = [line[5:].removeprefix(" ") for line in lines if line.startswith("data:")]
    piece = Piece.of("\n".join(data), name)
    apart = [Piece.of(one, name) for one in data] if len(data) > 1 and piece.data is NOT_JSON else []
    if apart and all(isinstance(one.data, dict) or one.raw == DONE for one in apart):
        yield from apart  # the blank lines between its events are missing
    elif piece.raw or piece.is_error or piece.is_end:
        yield piece
    yield from (Piece(line, NOT_JSON, STRAY) for line in lines if line.strip() and not _FIELD.match(line))


def _coded(lines: list[str]) -> list[Piece]:
    if not (lines and all(map(_CODED.match, lines[:-1] or lines))):
        return []
    pieces = [Piece(line, decoded(line[2:]), _CODES.get(line[0], "meta"), line[0]) for line in lines]
    if any(one.data is NOT_JSON for one in pieces[:-1] or pieces):
        return []
    is_cut = pieces[-1].data is NOT_JSON or not _CODED.match(lines[-1])
    return [*pieces[:-1], Piece(lines[-1], NOT_JSON, CUT)] if is_cut else pieces


def _objects(text: str) -> list[Piece]:
    """JSON Lines, or objects with nothing between them."""
    pieces: list[Piece] = []
    decoder, at = json.JSONDecoder(), 0
    while (blank := _BETWEEN_OBJECTS.match(text, at)) and (start := blank.end()) < len(text):
        if text[start] != "{":
            return []
        try:
            data, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            return pieces and [*pieces, Piece(text[start:], NOT_JSON, CUT)]
        pieces.append(Piece(text[start:at], data))
    return pieces
