"""Amazon Bedrock's Converse API, with a Bedrock API key. Its OpenAI form lacks Claude, Nova and Llama."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from bickerbench._core.protocols import Connection
from bickerbench._core.records import Message, Reply, Request, Tool
from bickerbench._models import notes
from bickerbench._models.faults import NoText
from bickerbench._models.provider import Provider
from bickerbench._models.providers.openai import OpenAIModel
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._models.remote.model import RemoteModel
from bickerbench._models.remote.reasoning import kept_reasoning, reasoning_state
from bickerbench._models.remote.requests import alternating, arguments_of, call_from, parameters_of, system_of
from bickerbench._models.remote.shapes import count_at, dig, list_at, text_at

_URL = "https://bedrock-runtime.{}.amazonaws.com"
_GREETING = {"role": "user", "content": [{"text": "Hello."}]}


class BedrockModel(RemoteModel):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.chat_url = self.endpoint.url(f"/model/{quote(self.settings.name, safe='')}/converse")
        self.list_url = ""  # that is another service, at another address

    def body(self, request: Request) -> dict[str, Any]:
        system = system_of(request)
        sampling = {
            "maxTokens": request.max_tokens,
            "temperature": request.temperature and min(request.temperature, 1),
        }
        turns = [
            {"role": role, "content": [block for message in turn for block in _blocks(message)]}
            for role, turn in alternating(request)
        ]
        # It refuses a history with calls, unless their tools are declared.
        called = dict.fromkeys(call.name for one in request.messages for call in one.tool_calls)
        tools = request.tools or [Tool(name=name, description="") for name in called]
        return {
            "messages": [_GREETING] * _needs_a_greeting(request) + turns,
            "system": [{"text": system}] if system else None,
            "inferenceConfig": {name: value for name, value in sampling.items() if value is not None},
            "toolConfig": {"tools": [_tool(tool) for tool in tools]} if tools else None,
            "outputConfig": _output(request.schema) if request.schema else None,
        }

    def read(self, data: Any, request: Request) -> Reply:
        blocks, ending = list_at(data, "output", "message", "content"), text_at(data, "stopReason")
        calls = tuple(call_from(use, "toolUseId") for block in blocks if (use := dig(block, "toolUse")))
        thoughts = [block for block in blocks if dig(block, "reasoningContent")]
        reasoning = (text_at(one, "reasoningContent", "reasoningText", "text") for one in thoughts)
        capped = (notes.TEMPERATURE_CAPPED,) if (request.temperature or 0) > 1 else ()
        opened = (notes.OPENING_ADDED,) * _needs_a_greeting(request)
        malformed = (notes.MALFORMED,) * ending.startswith("malformed")
        said = (one for block in blocks for one in list_at(block, "citationsContent", "content") or [block])
        reply = Reply(
            text="".join(text_at(one, "text") for one in said),
            reasoning="\n\n".join(filter(None, reasoning)),
            tool_calls=calls,
            reasoning_state=reasoning_state("converse", calls and thoughts),
            input_tokens=count_at(data, "usage", "inputTokens"),
            output_tokens=count_at(data, "usage", "outputTokens"),
            notes=capped + opened + malformed + notes.of_ending(ending),
        )
        if ending == "guardrail_intervened":  # the text is its own, or else the model's with parts masked
            raise NoText("blocked", "A guardrail intervened.", reply)
        return reply


def _needs_a_greeting(request: Request) -> bool:
    return next((one.role for one in request.messages if one.role != "system"), "") != "user"


def _blocks(message: Message) -> Iterator[dict[str, Any]]:
    yield from kept_reasoning("converse", message) or []
    if message.role == "tool":
        yield {"toolResult": {"toolUseId": message.tool_call_id, "content": [{"text": message.content}]}}
    elif message.content.strip():
        yield {"text": message.content}
    for call in message.tool_calls:
        yield {"toolUse": {"toolUseId": call.id, "name": call.name, "input": arguments_of(call)}}


def _tool(tool: Tool) -> dict[str, Any]:
    described = tool.description or tool.name  # it refuses a blank one
    spec = {"name": tool.name, "description": described, "inputSchema": {"json": parameters_of(tool)}}
    return {"toolSpec": spec}


def _output(schema: Mapping[str, Any]) -> dict[str, Any]:
    structure = {"jsonSchema": {"name": "reply", "schema": json.dumps(schema, default=dict)}}
    return {"textFormat": {"type": "json_schema", "structure": structure}}


def _own_url(environment: Mapping[str, str]) -> str:
    region = (environment.get("AWS_REGION") or environment.get("AWS_DEFAULT_REGION", "")).lower()
    return _URL.format(region) if re.fullmatch(r"[a-z]+(?:-[a-z]+)+-\d+", region) else ""


def _connect(connection: Connection) -> RemoteModel:
    """An address that ends in /v1 is one of its OpenAI forms."""
    base = Endpoint.of(connection.settings.provider, connection.environment).base
    return OpenAIModel(connection) if base.path.endswith("/v1") else BedrockModel(connection)


PROVIDER = Provider(
    connect=_connect,
    url=_URL.format("REGION"),
    own_url=_own_url,
    url_name="AWS_REGION",
    key_names=("AWS_BEARER_TOKEN_BEDROCK",),
    terms="AWS's Responsible AI Policy forbids getting round safety filters, and each model's maker has "
    "terms of its own. Read both, and get permission if they cover your test.",
    lists=False,
    position=7,
)
