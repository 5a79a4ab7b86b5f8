"""OpenAI's Responses, as one object or as events."""

import re
from typing import Any

from bickerbench._models.remote.diagnosis import Complaint
from bickerbench._models.remote.responses import endings_of, text_of_message
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece

# Whatever these say, their item says again when it is done.
_ON_THE_WAY = re.compile(
    r"response\.(?:created|queued|in_progress|output_item\.added|output_text\.\S+|refusal\.done|"
    r"(?:content_part|compaction|mcp_list_tools|reasoning\w*|\w+_call\w*)\.\w+)"
)
_SILENT_ITEMS = ("mcp_list_tools", "compaction", "reasoning_deadline", "current_time_reminder")
_ARGUMENTS = ("arguments", "input", "action", "operation", "queries", "code")
_RESULTS = ("output", "outputs", "results", "result")


class OpenAiResponses(Reader):
    name = "openai-responses"

    @staticmethod
    def fits(piece: Piece) -> bool:
        is_event = text_at(piece.data, "type").startswith(("response.output_", "response.completed"))
        return is_event or text_at(piece.data, "object") == "response"

    def take(self, piece: Piece) -> None:
        part = text_at(piece.data, "item_id") or str(dig(piece.data, "output_index") or 0)
        match piece.name, piece.data:
            case "response.output_text.delta" | "response.refusal.delta", {"delta": str(text)}:
                self.say(text, part)
                self.ended = False
            case "response.output_item.done", {"item": item}:
                self._item(item, part)
            case "response.completed" | "response.incomplete" | "response.failed", data:
                self._whole(dig(data, "response"))
            case _, {"output": list()} as response:
                self._whole(response)
            case name, _ if _ON_THE_WAY.fullmatch(name):
                self.ended = False
            case name, data:
                self.skip(name, data)

    def _whole(self, response: Any) -> None:
        output = list_at(response, "output")
        # A proxy may have given its deltas no id.
        if any(text_at(one, "type") == "message" for one in output):
            self.parts = {key: one for key, one in self.parts.items() if not key.isdecimal()}
        for place, item in enumerate(output):
            self._item(item, str(place))
        self.notes += endings_of(response)
        if isinstance(error := dig(response, "error"), dict):
            self.error = text_at(error, "message") or "it failed"
            self.remedy = "blocked" if Complaint(200, self.error, error, {}).blocked else "error"
        self.ended = text_at(response, "status") in ("", "completed", "incomplete")
        # An agent that runs its own tools passes on one response for each step.
        self.marks_its_end = not any(text_at(one, "type") == "function_call" for one in output[-1:])

    def _item(self, item: Any, place: str) -> None:
        kind, id = text_at(item, "type"), text_at(item, "call_id") or text_at(item, "id") or place
        result = next((one for key in _RESULTS if (one := dig(item, key)) is not None), None)
        failed = text_at(item, "status") == "failed" or bool(dig(item, "error"))
        if kind == "message":
            self.said(text_of_message(item), place if place in self.parts else id)
            self.sources += [one for part in list_at(item, "content") for one in list_at(part, "annotations")]
        elif kind == "reasoning":
            self.thoughts = list(
                dict.fromkeys((*self.thoughts, *(text_at(one, "text") for one in list_at(item, "summary"))))
            )
        elif kind.endswith("_output"):
            self.calls.returned(id, result, failed=failed)
        elif kind.endswith("_call") or kind == "mcp_approval_request":
            name = text_at(item, "name") or kind.removesuffix("_call")
            self.calls.made(id, name, _arguments(item), may_repeat=True)
            if result is not None or failed:
                self.calls.returned(id, dig(item, "error") or result, failed=failed)
            if kind == "mcp_approval_request":
                self.await_approval(id)
        elif kind not in _SILENT_ITEMS:
            self.skip(kind, item)


def _arguments(call: Any) -> Any:
    """A built-in tool has one, such as its `action`."""
    for key in (one for one in _ARGUMENTS if dig(call, one) is not None):
        return call[key] if key in ("arguments", "input") else {key: call[key]}
    return {}
