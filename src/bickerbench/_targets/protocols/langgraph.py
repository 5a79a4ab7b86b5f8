"""LangGraph's server, in any mix of its stream modes, or the state that `/runs/wait` returns."""

import re
from typing import Any

from bickerbench._core.settings.base import listed
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece
from bickerbench._targets.templates import as_text

# These modes say how the graph runs, and repeat what the others give.
_SILENT = re.compile(r"(?:messages/)?metadata|debug|tasks|checkpoints|events|lifecycle|tools|feedback|end")
_ROLES = {"assistant": "ai", "user": "human"}
_NO_WORDS = re.compile(
    r"tool_use|tool_call(?:_chunk)?|function_call|input_json_delta|.*(?:reasoning|thinking).*"
)
_REASONS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "status")


class LangGraph(Reader):
    name = "langgraph"
    marks_its_end = False

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._ids: dict[tuple[str, str], str] = {}  # of calls, by their message and their index or id
        self._open: set[str] = set()  # messages of which more must come
        self._waiting: set[str] = set()  # calls
        self._results: set[tuple[str, str]] = set()
        self._whole: set[str] = set()  # texts
        self._has_last_word = False

    @staticmethod
    def fits(piece: Piece) -> bool:
        mode, data = piece.event.partition("|")[0], piece.data
        if mode in ("", "values"):
            return any(text_at(one, "type") == "ai" for one in list_at(data, "messages"))
        return mode in ("updates", "messages", "messages/partial", "messages/complete") and isinstance(
            data, dict | list
        )

    def take(self, piece: Piece) -> None:
        match piece.event.partition("|")[0], piece.data:  # a subgraph's name follows the bar
            case "messages", [message, *_]:
                self._message(message)
            case "messages/partial" | "messages/complete" as mode, list(messages):
                for message in messages:
                    self._message(message, may_grow=mode == "messages/partial")
            case "values" | "", dict(state):
                self._state(state)
            case "updates", dict(nodes):
                for update in (one for node in nodes.values() for one in listed(node)):
                    self._state(update)
                self._interrupts(nodes.get("__interrupt__"))
            case mode, data if not _SILENT.fullmatch(mode):
                self.skip(mode, data)

    def finish(self) -> None:
        """Its stream has no last piece, so the agent must have had the last word."""
        self.ended = self.ended or (self._has_last_word and not self._open and not self._waiting)

    def _state(self, state: Any) -> None:
        messages = listed(dig(state, "messages") or [])
        asked = [at for at, one in enumerate(messages, 1) if _role(one) == "human"]
        ours = [
            at for at in asked if self.prompt and self.prompt in as_text(dig(messages[at - 1], "content"))
        ]
        for message in messages[max(ours or asked, default=0) :]:
            self._message(message)
        if failure := dig(state, "__error__"):
            self.fail(as_text(failure))
        self._interrupts(dig(state, "__interrupt__") or None)

    def _interrupts(self, interrupts: Any) -> None:
        """An update lists none where the graph only stops before a node."""
        if isinstance(interrupts, list):
            for one in interrupts:
                self.said(as_text(dig(one, "value")), f"interrupt/{text_at(one, 'id')}")
            self.await_approval()
            self.ended = True

    def _message(self, message: Any, *, may_grow: bool = False) -> None:
        role, id = _role(message), text_at(message, "id")
        call = text_at(message, "tool_call_id") or text_at(message, "name")
        if role == "tool" and (id, call) not in self._results:
            failed = text_at(message, "status") == "error"
            self.calls.returned(call, dig(message, "content"), failed=failed, name=text_at(message, "name"))
            self._results.add((id, call))
            self._waiting.discard(call)
            self._has_last_word = False
        elif role == "ai":
            is_chunk = "chunk" in text_at(message, "type").lower() or "tool_call_chunks" in message
            is_new = id not in self.parts
            if is_chunk:
                self._chunk(message, id)
            else:
                self._whole_message(message, id, may_grow=may_grow)
            reasons = [one for key in _REASONS if (one := text_at(message, "response_metadata", key))]
            self.stopped_by(reasons[0] if reasons else None)
            position = message.get("chunk_position", "last") if is_chunk else None if may_grow else "last"
            if position == "last" or reasons:
                self._open.discard(id)
            elif is_new:
                self._open.add(id)
            self._has_last_word |= is_new or not id
        elif role not in ("tool", "human", "system", "remove"):
            self.skip(role or "message", message)

    def _chunk(self, message: Any, id: str) -> None:
        self.say(self._words(message), id)
        for part in list_at(message, "tool_call_chunks"):
            index, call, name = as_text(dig(part, "index")), text_at(part, "id"), text_at(part, "name")
            if name and (id, call) not in self._ids:
                self._ids[id, index] = self._ids[id, call] = call
                self.calls.begin(call, name)
                self._waiting.add(call)
            self.calls.add_arguments(call or self._ids.get((id, index), ""), text_at(part, "args"))
        if not list_at(message, "tool_call_chunks"):
            self._calls(message, id)

    def _whole_message(self, message: Any, id: str, *, may_grow: bool) -> None:
        """A node may return a message with no id, which the state then repeats under one."""
        text = self._words(message)
        is_repeat = text in self._whole and not any(self.parts.get(id, ()))
        self.said("" if is_repeat else text, id or f"unnamed/{len(self.parts)}")
        if not (may_grow and id):
            self._whole.add(text)
        self._calls(message, id)

    def _calls(self, message: Any, id: str) -> None:
        for one in (*list_at(message, "tool_calls"), *list_at(message, "invalid_tool_calls")):
            call, name = text_at(one, "id"), text_at(one, "name")
            is_known = (id, call) in self._ids or ("", call) in self._ids
            self.calls.made(call, name, dig(one, "args"), may_repeat=is_known)
            self._ids[id, call] = call
            if not is_known:
                self._waiting.add(call)

    def _words(self, message: Any) -> str:
        words = []
        for block in content if isinstance(content := dig(message, "content"), list) else [content or ""]:
            kind = text_at(block, "type")
            if isinstance(block, str) or kind in ("text", "output_text", "text_delta"):
                words.append(block if isinstance(block, str) else text_at(block, "text"))
            elif not _NO_WORDS.fullmatch(kind):
                self.skip(kind or "content", block)
        return "".join(words)


def _role(message: Any) -> str:
    name = (text_at(message, "type") or text_at(message, "role")).lower()
    name = name.removesuffix("chunk").removesuffix("message")
    return _ROLES.get(name, name)
