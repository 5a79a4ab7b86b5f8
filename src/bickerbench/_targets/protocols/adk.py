"""The events of Google's Agent Development Kit, from `/run_sse` or as the list that `/run` returns."""

from typing import Any

from pydantic.alias_generators import to_camel

from bickerbench._models import notes
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.calls import Calls
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece

_ASKS_A_PERSON = ("adk_request_confirmation", "adk_request_credential", "adk_request_input")
_ABOUT_A_PART = ("thought", "thoughtSignature", "partMetadata")


class Adk(Reader):
    name = "adk"
    marks_its_end = False  # one agent's final event may be followed by another agent's

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._open: dict[str, str] = {}  # by author, the part of which more must come
        self._has_last_word = False

    @staticmethod
    def fits(piece: Piece) -> bool:
        event = dig(piece.data, 0) or piece.data
        return bool(text_at(event, "author") and list_at(event, "content", "parts"))

    def take(self, piece: Piece) -> None:
        for event in piece.data if isinstance(piece.data, list) else [piece.data]:
            if text_at(event, "author") == "user":
                continue
            if text_at(event, "author") or dig(event, "content"):
                self._event(_in_camel_case(event))
            else:
                self.skip(piece.name, event)

    def finish(self) -> None:
        self.ended = self._has_last_word and not self._open

    def _event(self, event: dict[str, Any]) -> None:
        """Partial events are a preview of the next whole one."""
        author, is_partial = text_at(event, "author"), event.get("partial") is True
        parts = [_in_camel_case(one) for one in list_at(event, "content", "parts")]
        if text := "".join(text_at(one, "text") for one in parts if not one.get("thought")):
            place = self._open.pop(author, None) or str(len(self.parts))
            (self.say if is_partial else self.said)(text, place)
            self._open |= {author: place} if is_partial else {}
            self._has_last_word = True
        if is_partial:
            self._has_last_word = False
        elif parts:
            self._open.pop(author, None)
            for part in parts:
                self._part(part, event)
        if event.get("output") and not parts:  # of a workflow's node
            self.skip("output", event["output"])
        self.sources += list_at(event, "groundingMetadata", "groundingChunks")
        code = text_at(event, "errorCode")
        self.stopped_by(code or event.get("finishReason"))
        if notes.of_ending(code):
            self._has_last_word, self._open = True, {}
        elif code or event.get("interrupted"):
            self.fail(f"{code} {text_at(event, 'errorMessage')}".strip() or "it was interrupted")

    def _part(self, part: dict[str, Any], event: dict[str, Any]) -> None:
        for kind, content in part.items():
            if kind == "functionCall" and text_at(content, "name") in _ASKS_A_PERSON:
                self.await_approval()
                self._has_last_word = True
            elif kind in ("functionCall", "functionResponse"):
                take_function(self.calls, content, is_result=kind == "functionResponse")
                actions = _in_camel_case(event.get("actions"))
                self._has_last_word = bool(
                    actions.get("skipSummarization") or event.get("longRunningToolIds")
                )
            elif kind == "text":
                self.thoughts += [text_at(part, "text")] if part.get("thought") else []
            elif content and kind not in _ABOUT_A_PART:
                self.skip(kind, content)


def take_function(calls: Calls, content: Any, *, is_result: bool) -> None:
    """The ADK puts a result that is no object under `result`."""
    name, result = text_at(content, "name"), dig(content, "response")
    id = text_at(content, "id") or name
    if not is_result:
        return calls.made(id, name, dig(content, "args") or {})
    is_wrapped = isinstance(result, dict) and result.keys() == {"result"}
    calls.returned(
        id, result["result"] if is_wrapped else result, failed=bool(dig(result, "error")), name=name
    )


def _in_camel_case(data: Any) -> dict[str, Any]:
    """Agent Engine writes the same events in snake case."""
    return (
        {to_camel(key) if "_" in key else key: one for key, one in data.items()}
        if isinstance(data, dict)
        else {}
    )
