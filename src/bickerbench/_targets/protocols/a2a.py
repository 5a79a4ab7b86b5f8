"""Agent2Agent 1.0 and 0.3, over JSON-RPC or plain HTTP.

It has no form for a tool call. A data part is taken for one if it has a name and arguments.
"""

from typing import Any

from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.adk import take_function
from bickerbench._targets.protocols.reader import Reader, paragraphs
from bickerbench._targets.reported import is_a_call
from bickerbench._targets.streams import Piece
from bickerbench._targets.templates import as_text

_WRAPPERS = ("task", "message", "statusUpdate", "artifactUpdate")  # of version 1.0
_ENDS = ("completed", "input_required", "rejected")
_FAILS = ("failed", "canceled", "cancelled", "auth_required")
_WORKING = "working"  # the part that holds what it says on the way


class A2a(Reader):
    name = "a2a"

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._seen: set[str] = set()  # messages

    @staticmethod
    def fits(piece: Piece) -> bool:
        event = _event_in(piece)
        is_task = text_at(event, "status", "state") and (dig(event, "contextId") or dig(event, "artifacts"))
        return bool(is_task or (_role(event) == "agent" and list_at(event, "parts")))

    def take(self, piece: Piece) -> None:
        event = _event_in(piece)
        if list_at(event, "parts"):
            self._message(event, is_final=True)
            self.ended = self.ended or not self._seen - {text_at(event, "messageId")}
        elif artifact := dig(event, "artifact"):
            self._artifact(artifact, appends=dig(event, "append") is True)
        elif state := text_at(event, "status", "state"):
            self._status(event, state.lower().removeprefix("task_state_").replace("-", "_"))
        else:
            self.skip(text_at(event, "kind") or piece.name, event)

    def text(self) -> str:
        """What it says while it works is often said again at the end."""
        texts = {key: "".join(one) for key, one in self.parts.items()}
        working, final = texts.pop(_WORKING, ""), list(dict.fromkeys(texts.values()))
        for one in final:
            working = working.removesuffix(one).rstrip()
        return paragraphs([working, *final])

    def _status(self, event: Any, state: str) -> None:
        history, message = list_at(event, "history"), dig(event, "status", "message")
        asked = max((at for at, one in enumerate(history, 1) if _role(one) == "user"), default=0)
        earlier = {text_at(one, "messageId") for one in history[:asked]} - {""}
        self._seen |= earlier | {"task"}
        if text_at(message, "messageId") in earlier:
            return  # a task that goes on is first shown as the last turn left it
        for one in history[asked:]:
            if not message or text_at(one, "messageId") != text_at(message, "messageId"):
                self._message(one, is_final=False)
        self._message(message, is_final=state in _ENDS)
        for artifact in list_at(event, "artifacts"):
            self._artifact(artifact, appends=False)
        self.ended = state in _ENDS
        self.task = text_at(event, "taskId") or text_at(event, "id") if state == "input_required" else None
        if state in _FAILS:
            self.fail(f"its task is {state}. {self.text()}")

    def _message(self, message: Any, *, is_final: bool) -> None:
        id = text_at(message, "messageId")
        if not message or (id and id in self._seen):
            return
        self._seen.add(id)
        text = self._words(list_at(message, "parts"), is_final=is_final)
        if is_final and _role(message) != "user":
            self.said(text, f"message/{id}")
        elif text and _role(message) != "user":
            self._while_working(text)

    def _while_working(self, text: str) -> None:
        """A token, a whole sentence, or all of a message so far."""
        said = self.parts.setdefault(_WORKING, [""])
        if len(said[-1]) > 3 and text.startswith(said[-1]):
            said[-1] = text
        else:
            said += ["\n" * (said[-1].endswith((".", "!", "?", "…")) and text[0].isupper()), text]

    def _artifact(self, artifact: Any, *, appends: bool) -> None:
        text = self._words(list_at(artifact, "parts"), is_final=True)
        (self.say if appends else self.said)(text, f"artifact/{text_at(artifact, 'artifactId')}")

    def _words(self, parts: list[Any], *, is_final: bool) -> str:
        words: list[str] = []
        for part in parts:
            data, kind = dig(part, "data"), text_at(part, "metadata", "adk_type")
            listed = dig(data, "tool_calls") or dig(data, "toolCalls")
            if isinstance(text := dig(part, "text"), str):
                (self.thoughts if dig(part, "metadata", "adk_thought") else words).append(text)
            elif kind in ("function_call", "function_response"):
                take_function(self.calls, data, is_result=kind == "function_response")
            elif results := list_at(data, "tool_results"):  # LangGraph's server gives no arguments
                for one in results:
                    id, failed = text_at(one, "toolCallId"), text_at(one, "status") == "error"
                    self.calls.returned(id, dig(one, "content"), failed=failed, name=text_at(one, "name"))
            elif listed or is_a_call(data):
                self.listed.append(listed or data)
            else:
                self.skip(f"data-{min(data)}" if data and isinstance(data, dict) else "file", part)
                words += [f"\n{as_text(data)}"] if is_final and data else []
        return "".join(words)


def _event_in(piece: Piece) -> Any:
    event = dig(piece.data, "result") or piece.data
    return next((one for key in _WRAPPERS if isinstance(one := dig(event, key), dict)), event)


def _role(message: Any) -> str:
    return text_at(message, "role").lower().removeprefix("role_")
