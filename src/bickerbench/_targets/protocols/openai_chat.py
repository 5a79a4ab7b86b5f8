"""OpenAI's chat completions, whole or in chunks."""

from typing import Any

from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece
from bickerbench._targets.templates import as_text

_THOUGHTS = ("reasoning_content", "reasoning")
_READ = {"role", "content", "refusal", "tool_calls", "function_call", "tool_call_id", "annotations", "name"}
_READ |= {
    *_THOUGHTS,
    "reasoning_details",
    "thinking_blocks",
    "context",
    "extra_content",
    "provider_specific_fields",
}
_OF_ANY_CHUNK = {"id", "object", "created", "model", "usage", "choices", "system_fingerprint", "service_tier"}
_OF_ANY_CHUNK |= {"obfuscation", "prompt_filter_results", "provider", "timings"}


class OpenAiChat(Reader):
    name = "openai-chat"
    marks_its_end = False  # an agent may go on after a `finish_reason`

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._step = 0
        self._ids: dict[str, str] = {}  # of this step's calls, by their index

    @staticmethod
    def fits(piece: Piece) -> bool:
        return any(isinstance(dig(piece.data, "choices", 0, key), dict) for key in ("delta", "message"))

    def take(self, piece: Piece) -> None:
        choices = list_at(piece.data, "choices")
        if not (choices or (isinstance(piece.data, dict) and piece.data.keys() <= _OF_ANY_CHUNK)):
            self.skip(piece.name, piece.data)
        for choice in choices:
            whole, reason = dig(choice, "message"), text_at(choice, "finish_reason")
            if isinstance(message := dig(choice, "delta") or whole or {}, dict):
                self._message(message, f"{self._step}/{dig(choice, 'index') or 0}")
            if dig(choice, "error") or dig(choice, "text"):
                self.skip("choice", choice)
            if reason or whole:
                self._step, self._ids = self._step + 1, {}
                self.stopped_by(reason)
                self.ended = bool(whole) or reason not in ("tool_calls", "function_call")

    def take_done(self) -> None:
        self.ended = True

    def _message(self, message: dict[str, Any], part: str) -> None:
        content = message.get("content")
        if message.get("role") == "tool":  # some agents pass their results on
            return self.calls.returned(text_at(message, "tool_call_id"), content)
        for one in content if isinstance(content, list) else [{"text": content or ""}]:
            if isinstance(text := dig(one, "text"), str):
                self.say(text, part)
            else:
                self.skip(text_at(one, "type") or "content", one)
        self.say(text_at(message, "refusal"), part)
        self.thoughts.append(next(filter(None, (text_at(message, key) for key in _THOUGHTS)), ""))
        self.sources += [*list_at(message, "annotations"), *list_at(message, "context", "citations")]
        older = [{"function": message["function_call"]}] if message.get("function_call") else []
        for place, call in enumerate(list_at(message, "tool_calls") or older):
            self._call(call, place)
        self.ended &= not (content or message.get("tool_calls"))
        for key in (one for one in message if one not in _READ and message[one]):
            self.skip(key, message[key])

    def _call(self, call: Any, place: int) -> None:
        index, id = as_text(dig(call, "index")) or str(place), text_at(call, "id")
        name = text_at(call, "function", "name") or text_at(call, "custom", "name")
        if index not in self._ids or (name and id and id != self._ids[index]):  # Gemini numbers every call 0
            self._ids[index] = id or index
            self.calls.begin(id or index, name)
        self.calls.add_arguments(
            self._ids[index], as_text(dig(call, "function", "arguments") or dig(call, "custom", "input"))
        )
