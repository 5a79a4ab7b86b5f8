"""The OpenAI chat dialect, which Groq, OpenRouter, Azure and most local servers speak too."""

import json
from collections.abc import Mapping
from typing import Any

from bickerbench._core.protocols import Connection, ProviderFault
from bickerbench._core.records import Message, Reply, Request, Tool, ToolCall
from bickerbench._models import notes
from bickerbench._models.provider import Provider
from bickerbench._models.remote.diagnosis import Complaint
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.shapes import (
    LIKELIEST_WORDS,
    amount_at,
    count_at,
    dig,
    first_word_odds,
    list_at,
    text_at,
)

_ENDINGS = {"length": (notes.CUT_OFF,), "content_filter": (notes.FILTERED,)}
_OLD_CAP, _NEW_CAP = "max_tokens", "max_completion_tokens"
_NOT_TAKEN = r"unsupported|not supported|unrecognized|unknown|not permitted|unexpected"
NO_PARAMETERS = {"type": "object", "properties": {}}


class OpenAIModel(RemoteModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        endpoint = self.endpoint
        self.chat_url, self.list_url = endpoint.url("/chat/completions"), endpoint.url("/models")
        self.headers = {"Content-Type": "application/json"}
        if endpoint.key:
            azure = endpoint.host.endswith(".azure.com") or "api-version=" in endpoint.base.query
            self.headers |= (
                {"api-key": endpoint.key} if azure else {"Authorization": f"Bearer {endpoint.key}"}
            )
        # A server that does not know the newer name ignores it, and then nothing caps the reply.
        self.cap_name = _OLD_CAP if endpoint.moved else _NEW_CAP
        self._first_cap_name: str | None = None

    def body(self, request: Request) -> dict[str, Any]:
        return {
            "model": self.settings.name,
            "messages": [_message(message) for message in request.messages],
            "temperature": request.temperature,
            self.cap_name: request.max_tokens,
            "seed": request.seed,
            "tools": [_tool(tool) for tool in request.tools] or None,
            "response_format": _response_format(request.schema) if request.schema else None,
            "logprobs": request.odds or None,
            "top_logprobs": LIKELIEST_WORDS if request.odds else None,
        }

    def adapt(self, complaint: Complaint, sent: Request, body: Mapping[str, Any]) -> bool:
        name = self._first_cap_name or self.cap_name
        named = complaint.error.get("param") == name or complaint.says(name)
        if name in body and named and complaint.says(_NOT_TAKEN):
            self._first_cap_name, self.cap_name = name, _NEW_CAP if name == _OLD_CAP else _OLD_CAP
            return True
        return super().adapt(complaint, sent, body)

    def read(self, data: Any, request: Request) -> Reply:
        message, ending = dig(data, "choices", 0, "message"), text_at(data, "choices", 0, "finish_reason")
        if ending == "error":
            raise ProviderFault("retry", "The host failed part of the way through its reply.")
        parts = list_at(message, "content")
        text = text_at(message, "content") or "".join(text_at(part, "text") for part in parts)
        return Reply(
            text=text if text.strip() else text_at(message, "refusal"),
            reasoning=_reasoning(message),
            tool_calls=_tool_calls(message),
            input_tokens=count_at(data, "usage", "prompt_tokens"),
            output_tokens=count_at(data, "usage", "completion_tokens"),
            cost=amount_at(data, "usage", "cost"),
            host=text_at(data, "provider"),
            notes=_ENDINGS.get(ending, ()),
            odds=first_word_odds(list_at(data, "choices", 0, "logprobs", "content")) if request.odds else {},
        )


def _message(message: Message) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.tool_calls:
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            for call in message.tool_calls
        ]
    if message.tool_call_id:
        sent["tool_call_id"] = message.tool_call_id
    return sent


def _tool(tool: Tool) -> dict[str, Any]:
    parameters = tool.parameters or NO_PARAMETERS
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _response_format(schema: Mapping[str, Any]) -> dict[str, Any]:
    # Strict decoding takes only closed objects whose properties are all required.
    closed = schema.get("additionalProperties") is False
    strict = closed and set(schema.get("required", ())) == set(schema.get("properties", ()))
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema, "strict": strict}}


def _reasoning(message: Any) -> str:
    details = (
        text_at(one, "text") or text_at(one, "summary") for one in list_at(message, "reasoning_details")
    )
    return text_at(message, "reasoning") or text_at(message, "reasoning_content") or "".join(details)


def _tool_calls(message: Any) -> tuple[ToolCall, ...]:
    calls = list_at(message, "tool_calls") or [{"function": dig(message, "function_call")}]
    return tuple(
        ToolCall(
            id=text_at(call, "id") or f"call_{number}",
            name=name,
            arguments=text_at(call, "function", "arguments")
            or json.dumps(dig(call, "function", "arguments") or {}),
        )
        for number, call in enumerate(calls)
        if (name := text_at(call, "function", "name"))
    )


PROVIDER = Provider(
    connect=OpenAIModel,
    url="https://api.openai.com/v1",
    terms="OpenAI's usage policies of 2025-10-29 forbid safety testing that it did not ask for, and getting"
    " round its safeguards. Read them, and get permission if they cover your test.",
    position=3,
)
