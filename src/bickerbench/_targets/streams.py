"""Cutting a response into pieces, and telling those of the reply from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bickerbench._models.remote.shapes import dig, text_at
from bickerbench._targets.paths import NOT_JSON, decoded

_ERROR = re.compile(r"(?:(?:run|response|stream)[._-])?(?:error|failed|failure)", re.IGNORECASE)
_END = re.compile(
    r"(?:(?:run|response|stream|message|chat)[._-]?)?(?:done|end|stop|finish(?:ed)?|completed?|final)", re.I
)
_REASONING = re.compile(r"reason|think|thought", re.IGNORECASE)
_TEXT = re.compile(r"token|delta|chunk", re.IGNORECASE)
_ASIDE = re.compile(
    r"status|progress|ping|pong|heartbeat|keep.?alive|typing|meta|usage|tool|function|source|citation|"
    r"start|welcome|connected|debug|^(?:ack|log|info|step)$",
    re.IGNORECASE,
)
# Vercel's AI SDK 4 writes lines such as `0:"text"`.
_CODED = re.compile(r'[0-9a-k]:["\[{]')
_CODES = {"0": "", "3": "error", "g": "reasoning", "9": "tool_call", "h": "source"}


@dataclass(frozen=True, slots=True)
class Piece:
    raw: str
    data: Any  # as JSON, or `NOT_JSON`
    event: str = ""  # the name that the stream gives it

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
        return self._says(_ERROR) or bool(dig(self.data, "error"))

    @property
    def is_end(self) -> bool:
        flagged = any(dig(self.data, key) is True for key in ("done", "final", "finished", "is_final"))
        return flagged or self.raw == "[DONE]" or self._says(_END)

    @property
    def is_reasoning(self) -> bool:
        return bool(_REASONING.search(self.name))

    @property
    def is_aside(self) -> bool:
        """Whether its name says that it is about the work, and no part of the reply."""
        return self.is_reasoning or bool(_ASIDE.search(self.name))

    def _says(self, word: re.Pattern[str]) -> bool:
        own = (text_at(self.data, key) for key in ("type", "event", "status"))
        return any(map(word.fullmatch, (self.event, *own)))


def of_the_reply(with_text: list[Piece]) -> list[Piece]:
    """Where the settings do not say. A piece that ends a stream of tokens only repeats them, or says done."""
    if len(with_text) == 1 and not with_text[0].event and not with_text[0].is_reasoning:
        return with_text  # no stream, so a `type` is about something else
    kept = [one for one in with_text if not one.is_aside]
    if any(_TEXT.search(one.name) for one in kept):
        return [one for one in kept if _TEXT.search(one.name) or not one.name]
    return [one for one in kept if not _END.fullmatch(one.name)] or kept


def guessed_type(text: str) -> str:
    """For a response whose headers are not at hand."""
    return "text/event-stream" if re.match(r"\s*(?:data|event|id|retry|):", text) else ""


def pieces_of(text: str, content_type: str) -> list[Piece]:
    """Each piece of a stream, or the whole response as one."""
    if content_type == "text/event-stream" and (events := list(_events(text))):
        return events
    whole = Piece.of(text)
    if whole.data is NOT_JSON and (lines := [line for line in text.split("\n") if line.strip()]):
        if all(map(_CODED.match, lines)):
            coded = [Piece(line, decoded(line[2:]), _CODES.get(line[0], "meta")) for line in lines]
            if all(one.data is not NOT_JSON for one in coded):
                return coded
        objects = [Piece.of(line) for line in lines]
        if all(isinstance(one.data, dict) for one in objects):
            return objects
    return [] if content_type == "text/event-stream" else [whole]


def _events(text: str) -> Iterator[Piece]:
    for event in re.sub(r"\r\n?", "\n", text).split("\n\n"):
        lines = event.split("\n")
        data = "\n".join(line[5:].removeprefix(" ") for line in lines if line.startswith("data:"))
        if data == "[DONE]":
            return
        piece = Piece.of(data, next((line[6:].strip() for line in lines if line.startswith("event:")), ""))
        if data or piece.is_error:
            yield piece
