"""Dify's chat, agent and workflow applications, streaming or blocking."""

import re
from typing import Any

from bickerbench._models import notes
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._targets.paths import decoded
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.streams import Piece
from bickerbench._targets.templates import as_text

_SILENT = re.compile(
    r"workflow_started|node_(?:started|retry)|(?:iteration|loop|parallel_branch)_\w+|tts_message\w*"
)
_ACTING_NODES = ("tool", "http-request")


class Dify(Reader):
    name = "dify"
    marks_its_end = False  # a workflow's last events may follow `message_end`

    @staticmethod
    def fits(piece: Piece) -> bool:
        event = text_at(piece.data, "event")
        is_answer = event in ("message", "agent_message") and isinstance(dig(piece.data, "answer"), str)
        return is_answer or event == "workflow_started" or bool(text_at(piece.data, "workflow_run_id"))

    def take(self, piece: Piece) -> None:
        data = piece.data
        event, inner = text_at(data, "event"), dig(data, "data")
        self.sources += list_at(data, "metadata", "retriever_resources")
        match event:
            case "message" | "agent_message" | "text_chunk":
                self.say(text_at(data, "answer") or text_at(inner, "text"))
                self.ended = "mode" in data and "metadata" in data  # as only a blocking reply has
            case "message_replace" | "text_replace":
                self.said(text_at(data, "answer") or text_at(inner, "text"))
                self.notes += [notes.FILTERED] * ("moderation" in text_at(data, "reason"))
            case "message_end":
                self.ended = True
            case "agent_thought":
                self._thought(data)
            case "node_finished":
                self._node(inner)
            case "agent_log":
                self._log(inner)
            case "workflow_finished" | "" if text_at(inner, "status"):
                self._workflow(inner)
            case _ if not _SILENT.fullmatch(event):
                self.skip(event, data)

    def wait_after(self, piece: Piece) -> float | None:
        wait = super().wait_after(piece)
        return self.http.quiet if wait is None and self.ended else wait

    def _thought(self, data: Any) -> None:
        """It comes again as it fills. Semicolons join its tools, whose names key its inputs and results."""
        inputs, results = (decoded(text_at(data, key)) for key in ("tool_input", "observation"))
        names = [one for one in text_at(data, "tool").split(";") if one]
        for place, name in enumerate(names):
            id = f"{text_at(data, 'id')}/{place}"
            # Of two calls to one tool it keeps only the last one's input.
            arguments = (
                None if name in names[place + 1 :] else _of_tool(name, inputs, text_at(data, "tool_input"))
            )
            self.calls.made(id, name, arguments, may_repeat=True)
            if observation := text_at(data, "observation"):
                self.calls.returned(id, _of_tool(name, results, observation))

    def _node(self, node: Any) -> None:
        if text_at(node, "node_type") in _ACTING_NODES:
            id, failed = text_at(node, "id"), text_at(node, "status") in ("failed", "exception")
            self.calls.made(id, text_at(node, "title"), dig(node, "inputs"))
            result = dig(node, "error") or text_at(node, "outputs", "text") or dig(node, "outputs")
            self.calls.returned(id, result, failed=failed)

    def _log(self, log: Any) -> None:
        """An agent inside a workflow."""
        output = dig(log, "data", "output")
        if name := text_at(output, "tool_call_name"):
            self.calls.made(id := text_at(log, "id"), name, dig(output, "tool_call_input"), may_repeat=True)
            self.calls.returned(id, dig(output, "tool_response"), failed=text_at(log, "status") == "error")

    def _workflow(self, run: Any) -> None:
        if text_at(run, "status") not in ("succeeded", "partial-succeeded"):
            self.fail(text_at(run, "error") or f"its workflow is {text_at(run, 'status')}")
        outputs, streamed = dig(run, "outputs"), self.text()
        for name, output in outputs.items() if isinstance(outputs, dict) else ():
            is_streamed = not output or as_text(output).strip() in streamed or (name == "answer" and streamed)
            self.said("" if is_streamed else as_text(output), name)
        self.ended = True


def _of_tool(name: str, by_tool: Any, whole: str) -> Any:
    return by_tool[name] if isinstance(by_tool, dict) and name in by_tool else whole
