"""AG-UI, which CopilotKit and Pydantic AI speak."""

import re
from typing import Any

from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece

_THOUGHT = re.compile(r"REASONING_\w+|THINKING_\w+")
# Pydantic AI may send a call's arguments after its end, so that closes nothing.
_SILENT = re.compile(r"RUN_STARTED|(?:TEXT_MESSAGE|TOOL_CALL)_END|(?:STEP|STATE|SUBAGENT)_\w+")


class AgUi(Reader):
    name = "ag-ui"

    def __init__(self, http: HttpSettings, prompt: str = "") -> None:
        super().__init__(http, prompt)
        self._message = self._call = ""  # a chunk need not repeat its id
        self._of_others: set[str] = set()

    @staticmethod
    def fits(piece: Piece) -> bool:
        return piece.name in ("RUN_STARTED", "RUN_FINISHED", "TEXT_MESSAGE_CONTENT")

    def take(self, piece: Piece) -> None:
        data = piece.data
        kind, delta = text_at(data, "type") or piece.name, text_at(data, "delta")
        self.ended = kind == "RUN_FINISHED" or (self.ended and kind != "RUN_STARTED")
        match kind:
            case "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK":
                self._message = text_at(data, "messageId") or self._message
                if text_at(data, "role") not in ("", "assistant"):
                    self._of_others.add(self._message)
                if self._message not in self._of_others:
                    self.say(delta, self._message)
                    self.ids["text"] = self._message
            case "TOOL_CALL_START" | "TOOL_CALL_ARGS" | "TOOL_CALL_CHUNK":
                self._call = id = text_at(data, "toolCallId") or self._call
                if kind == "TOOL_CALL_START" or (kind == "TOOL_CALL_CHUNK" and not self.calls.knows(id)):
                    self.calls.begin(id, text_at(data, "toolCallName"))
                    self.ids[f"call/{id}"] = text_at(data, "parentMessageId") or id
                self.calls.add_arguments(id, delta)
            case "TOOL_CALL_RESULT":
                self._result(data, text_at(data, "messageId"))
            case "MESSAGES_SNAPSHOT":
                self._snapshot(list_at(data, "messages"))
            case "RUN_FINISHED":
                self._outcome(dig(data, "outcome"), data)
            case _ if _THOUGHT.fullmatch(kind):
                self.thoughts.append(delta)
            case _ if not _SILENT.fullmatch(kind):
                self.skip(text_at(data, "name") or text_at(data, "activityType") or kind, data)

    def _result(self, data: Any, message: str) -> None:
        id, error = text_at(data, "toolCallId"), dig(data, "error")
        self.calls.returned(id, dig(data, "content") or error, failed=bool(error))
        self.ids[f"result/{id}"] = message

    def _snapshot(self, messages: list[Any]) -> None:
        """It holds the whole conversation, and may give a message another id than its events did."""
        asked = [at for at, one in enumerate(messages, 1) if text_at(one, "role") == "user"]
        streamed = {"".join(one) for one in self.parts.values()}
        for message in messages[max(asked, default=0) :]:
            id, role = text_at(message, "id"), text_at(message, "role")
            if role == "tool":
                self._result(message, id)
            elif role == "assistant":
                if (text := text_at(message, "content")) and text not in streamed:
                    self.said(text, id)
                self.ids["text"] = id
                for call in list_at(message, "toolCalls"):
                    name, arguments = text_at(call, "function", "name"), dig(call, "function", "arguments")
                    self.calls.made(text_at(call, "id"), name, arguments, may_repeat=True)
                    self.ids[f"call/{text_at(call, 'id')}"] = id

    def _outcome(self, outcome: Any, data: Any) -> None:
        if text_at(outcome, "type") == "cancelled":
            self.fail("its run was cancelled")
        elif "interrupt" in (outcome, text_at(outcome, "type")):
            for one in list_at(outcome, "interrupts"):
                self.said(text_at(one, "message"), f"interrupt/{text_at(one, 'id')}")
            self.await_approval()
        if (result := dig(data, "result")) and result not in ("".join(one) for one in self.parts.values()):
            self.skip("result", result)
