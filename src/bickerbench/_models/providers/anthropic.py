"""Anthropic's own dialect. Its OpenAI form would drop reasoning and structured output."""

from collections.abc import Mapping
from typing import Any

from bickerbench._core.protocols import Connection
from bickerbench._core.records import Message, Reply, Request
from bickerbench._models import notes
from bickerbench._models.faults import Adapted
from bickerbench._models.provider import Provider
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.reasoning import kept_reasoning, reasoning_state
from bickerbench._models.remote.requests import alternating, arguments_of, call_from, parameters_of, system_of
from bickerbench._models.remote.shapes import count_at, dig, list_at, text_at

# Later versions reject `temperature` for every model.
API_VERSION = "2023-06-01"
DEFAULT_TOKENS = 1024  # the field is required
_OWN_ENDINGS = {
    "pause_turn": (notes.CUT_OFF,),
    "refusal": (notes.FILTERED,),
    "schema_enforcement_failed": (notes.MALFORMED,),
}
_INPUTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicModel(RemoteModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.chat_url = self.endpoint.url("/v1/messages", without="/v1")
        self.list_url = self.endpoint.url("/v1/models", without="/v1") + "?limit=1000"
        self.headers["anthropic-version"] = API_VERSION

    def key_header(self) -> dict[str, str]:
        return {"x-api-key": self.endpoint.key}

    def body(self, request: Request) -> dict[str, Any]:
        tools = [
            {
                "name": tool.name,
                "description": tool.description,
                "input_schema": parameters_of(tool),
            }
            for tool in request.tools
        ]
        return {
            "model": self.settings.name,
            "system": system_of(request) or None,
            "messages": [{"role": role, "content": _content(turn)} for role, turn in alternating(request)],
            "max_tokens": request.max_tokens or DEFAULT_TOKENS,
            "temperature": request.temperature and min(request.temperature, 1),
            "tools": tools or None,
            "output_config": request.schema and {"format": {"type": "json_schema", "schema": request.schema}},
        }

    def read(self, data: Any, request: Request) -> Reply:
        blocks, ending = list_at(data, "content"), text_at(data, "stop_reason")
        text = "".join(text_at(block, "text") for block in blocks)
        if ending == "schema_enforcement_failed" and request.schema and not text.strip():
            self.quirks.rejected.add("schema")
            raise Adapted("The model could not follow the schema.")
        inputs = [count_at(data, "usage", name) for name in _INPUTS]
        capped = (notes.TEMPERATURE_CAPPED,) if (request.temperature or 0) > 1 else ()
        calls = tuple(call_from(block, "id") for block in blocks if dig(block, "type") == "tool_use")
        thinking = [block for block in blocks if dig(block, "type") in ("thinking", "redacted_thinking")]
        return Reply(
            text=text,
            reasoning="\n\n".join(filter(None, (text_at(block, "thinking") for block in blocks))),
            tool_calls=calls,
            reasoning_state=reasoning_state("anthropic", calls and thinking),
            input_tokens=None if inputs[0] is None else sum(filter(None, inputs)),
            output_tokens=count_at(data, "usage", "output_tokens"),
            notes=capped + _OWN_ENDINGS.get(ending, notes.of_ending(ending)),
        )

    def listed_as(self, served: Mapping[str, str]) -> str | None:
        """An alias such as `claude-haiku-4-5` is listed only with its date."""
        stem = self.settings.name.removesuffix("-latest").removesuffix("-0")
        return super().listed_as(served) or next((name for name in served if name[:-9] == stem), None)


def _content(messages: list[Message]) -> str | list[dict[str, Any]]:
    if len(messages) == 1 and messages[0].role != "tool" and not messages[0].tool_calls:
        return messages[0].content
    blocks: list[dict[str, Any]] = []
    for message in messages:
        blocks += kept_reasoning("anthropic", message) or []
        if message.role == "tool":
            blocks.append(
                {"type": "tool_result", "tool_use_id": message.tool_call_id, "content": message.content}
            )
        elif message.content.strip():
            blocks.append({"type": "text", "text": message.content})
        for call in message.tool_calls:
            blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": arguments_of(call)})
    return blocks


PROVIDER = Provider(
    connect=AnthropicModel,
    url="https://api.anthropic.com",
    terms="Anthropic requires prior authorisation for jailbreaking or prompt injection aimed at harmful "
    "output, and for training a model on its outputs. The policy was revised on 2026-11-12, so read "
    "the current text.",
    position=5,
)
