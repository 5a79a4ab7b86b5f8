"""Vercel's AI SDK: the UI message stream of version 5 and later, and the data stream of version 4."""

from typing import Any

from bickerbench._models.remote.shapes import text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece

_SILENT = ("start", "text-start", "text-end", "reasoning-start", "reasoning-end", "message-metadata")
# Version 4's codes, as the types that took their place.
_TYPES = {
    "0": "text-delta",
    "2": "data",
    "3": "error",
    "8": "annotations",
    "9": "tool-input-available",
    "a": "tool-output-available",
    "b": "tool-input-start",
    "c": "tool-input-delta",
    "d": "finish",
    "e": "finish-step",
    "f": "start-step",
    "g": "reasoning-delta",
    "h": "source-url",
    "i": "reasoning-end",
    "j": "reasoning-end",
    "k": "file",
}
_RENAMED = {"args": "input", "result": "output", "argsTextDelta": "inputTextDelta"}


class Vercel(Reader):
    name = "vercel"

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._step = 0  # each may use the same ids for its texts

    @staticmethod
    def fits(piece: Piece) -> bool:
        return piece.code == "0" or (piece.name == "text-delta" and bool(text_at(piece.data, "delta")))

    def take(self, piece: Piece) -> None:
        data = _as_in_version_5(piece) if piece.code else piece.data
        kind, call = text_at(data, "type"), text_at(data, "toolCallId")
        self.ended = kind == "finish" or (
            self.ended and (kind.startswith("data") or kind in ("annotations", "message-metadata"))
        )
        match kind, data:
            case "text-delta", {"delta": str(text)}:
                self.say(text, f"{self._step}/{text_at(data, 'id')}")
            case "reasoning-delta", {"delta": str(text)}:
                self.thoughts.append(text)
            case "tool-input-start", {"toolName": str(name)}:
                self.calls.begin(call, name)
            case "tool-input-delta", {"inputTextDelta": str(more)}:
                self.calls.add_arguments(call, more)
            case "tool-input-available" | "tool-input-error", {"toolName": str(name)}:
                self.calls.made(call, name, data.get("input"))
                if kind == "tool-input-error":
                    self.calls.returned(call, data.get("errorText"), failed=True)
            case "tool-output-available", _:
                self.calls.returned(call, data.get("output"))
            case "tool-output-error" | "tool-output-denied", _:
                self.calls.returned(call, data.get("errorText") or "Denied.", failed=True)
            case "tool-approval-request", _:
                self.await_approval(call)
            case "source-url" | "source-document", _:
                self.sources.append({key: data[key] for key in ("title", "url", "filename") if key in data})
            case "start-step", _:
                self._step += 1
            case "finish" | "finish-step", _:
                self.stopped_by(None if data.get("isContinued") else data.get("finishReason"))
            case "abort", _:
                self.fail("it was aborted")
            case _ if kind not in _SILENT:
                self.skip(kind, data)

    def take_done(self) -> None:
        self.ended = True  # a stream that the application writes itself need not have `finish`


def _as_in_version_5(piece: Piece) -> dict[str, Any]:
    given = piece.data if isinstance(piece.data, dict) else {"delta": piece.data}
    return {_RENAMED.get(key, key): one for key, one in given.items()} | {
        "type": _TYPES.get(piece.code, piece.code)
    }
