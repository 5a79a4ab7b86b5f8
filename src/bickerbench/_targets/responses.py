"""Finding the reply in an application's response, whole or streamed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import shorten
from bickerbench._models.faults import BrokeOff

_NOT_JSON = object()
_ERROR = re.compile(r"(?:(?:run|response|stream)[._-])?(?:error|failed|failure)", re.IGNORECASE)
_CODED = re.compile(r'[0-9a-k]:["\[{]')


@dataclass(frozen=True, slots=True)
class Response:
    text: str
    content_type: str

    def reply(self, path: str, *, last_piece: bool) -> str:
        pieces = self._pieces()
        if path:
            texts = [found for _, data in pieces if (found := "\n".join(_texts_at(data, path)))]
        else:
            texts = [data if isinstance(data, str) else raw for raw, data in pieces if not _is_error(data)]
        text = "".join(texts[-1:] if last_piece else texts)
        # An error after some text would let half a reply pass for a whole one.
        if errors := [raw for raw, data in pieces if _is_error(data)]:
            raise BrokeOff(f"the response reports an error: {shorten(errors[0], 300)}", text)
        if path and not texts:
            raise ProviderFault("error", f"the response has no text at {path!r}. {_paths_hint(pieces)}")
        if not path:
            self._refuse_structure(pieces)
        return text

    def value(self, path: str) -> str | int | None:
        found = (one for _, data in self._pieces() for one in _at(data, _steps(path)))
        return next((one for one in found if isinstance(one, str | int)), None)

    def _pieces(self) -> list[tuple[str, Any]]:
        """Each piece of a stream, or the whole response as one: as it came, and as JSON."""
        if self.content_type == "text/event-stream" and (events := list(_events(self.text))):
            return events
        whole = _decoded(self.text)
        if whole is _NOT_JSON and (lines := [line for line in self.text.split("\n") if line.strip()]):
            if parts := _coded_parts(lines):
                return parts
            objects = [(line, _decoded(line)) for line in lines]
            if all(isinstance(data, dict) for _, data in objects):
                return objects
        return [] if self.content_type == "text/event-stream" else [(self.text, whole)]

    def _refuse_structure(self, pieces: list[tuple[str, Any]]) -> None:
        """A whole JSON object or page is no reply, and judging it as one would give a false score."""
        if self.content_type == "text/html" and re.match(r"\s*<(!doctype|html)", self.text, re.IGNORECASE):
            raise ProviderFault(
                "settings", "the response is a web page. Set `url` to the API that the page calls."
            )
        if self.content_type != "text/plain" and any(
            isinstance(data, dict | list) and data for _, data in pieces
        ):
            raise ProviderFault(
                "settings", f"the response is JSON, so set `reply` to a path. {_paths_hint(pieces)}"
            )


def _is_error(piece: Any) -> bool:
    if not isinstance(piece, dict):
        return False
    named = (piece.get(key) for key in ("type", "event", "status"))
    return bool(piece.get("error")) or any(isinstance(one, str) and _ERROR.fullmatch(one) for one in named)


def _coded_parts(lines: list[str]) -> list[tuple[str, Any]]:
    """The text and the errors of a stream from Vercel's AI SDK 4, whose lines look like `0:"text"`."""
    parts = [(line[0], line, _decoded(line[2:])) for line in lines if _CODED.match(line)]
    if len(parts) < len(lines) or any(data is _NOT_JSON for *_, data in parts):
        return []
    return [(line, data if code == "0" else {"type": "error"}) for code, line, data in parts if code in "03"]


def _events(text: str) -> Iterator[tuple[str, Any]]:
    """The data of each server-sent event."""
    for event in re.sub(r"\r\n?", "\n", text).split("\n\n"):
        lines = event.split("\n")
        data = "\n".join(line[5:].removeprefix(" ") for line in lines if line.startswith("data:"))
        if data == "[DONE]":
            return
        if any(line.startswith("event:") and _ERROR.fullmatch(line[6:].strip()) for line in lines):
            yield data, {"type": "error"}
        elif data:
            yield data, _decoded(data)


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _NOT_JSON


def _steps(path: str) -> list[str]:
    """`choices.0.text`, `choices[0].text` and `$.choices[0].text` are one path."""
    return re.findall(r"[^.\[\]'\"]+", path.strip().removeprefix("$"))


def _at(data: Any, steps: list[str]) -> Iterator[Any]:
    if not steps:
        yield data
    elif isinstance(data, dict) and steps[0] in data:
        yield from _at(data[steps[0]], steps[1:])
    elif isinstance(data, list):
        for index, item in enumerate(data):
            if steps[0] in ("*", str(index), str(index - len(data))):
                yield from _at(item, steps[1:])


def _texts_at(data: Any, path: str) -> Iterator[str]:
    return (str(one) for one in _at(data, _steps(path)) if type(one) in (str, int, float))


def _paths_hint(pieces: list[tuple[str, Any]]) -> str:
    paths = dict.fromkeys(islice((path for _, data in pieces for path in _text_paths(data, ())), 200))
    if not paths:
        return f"It is: {shorten(pieces[0][0], 200)!r}" if pieces else "It is empty."
    return f"It has text at: {shorten(', '.join(islice(paths, 12)), 400)}."


def _text_paths(data: Any, steps: tuple[str, ...]) -> Iterator[str]:
    if isinstance(data, str) and data and steps:
        yield ".".join(steps)
    elif isinstance(data, dict | list) and len(steps) < 10:
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _text_paths(item, (*steps, str(key)))
