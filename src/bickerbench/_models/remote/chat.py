"""OpenAI's chat completions, with the habits of the vendors that speak them."""

import json
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Message, Reply, Request, Tool, ToolCall
from bickerbench._models import notes
from bickerbench._models.remote.reasoning import kept_reasoning, reasoning_state
from bickerbench._models.remote.requests import named_schema, parameters_of
from bickerbench._models.remote.shapes import (
    LIKELIEST_WORDS,
    amount_at,
    count_at,
    dig,
    first_word_odds,
    list_at,
    text_at,
)

# OpenRouter's, DeepSeek's, a LiteLLM gateway's and Gemini's. A server gets back only those that it sent.
_SENT_BACK = ("reasoning_details", "reasoning_content", "thinking_blocks", "extra_content")
_SENT_BACK_WITH_A_CALL = ("extra_content", "provider_specific_fields")
# What Gemini documents for a tool call that it did not sign, such as one in a case's history.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def chat_body(request: Request, *, signs_calls: bool) -> dict[str, Any]:
    """Without the model and the token limit."""
    schema = request.schema and {"type": "json_schema", "json_schema": named_schema(request.schema)}
    return {
        "messages": [_message(message, signs_calls) for message in request.messages],
        "temperature": request.temperature,
        "seed": request.seed,
        "tools": [_tool(tool) for tool in request.tools] or None,
        "response_format": schema or None,
        "logprobs": request.odds or None,
        "top_logprobs": LIKELIEST_WORDS if request.odds else None,
    }


def read_chat(data: Any, request: Request) -> Reply:
    message = dig(data, "choices", 0, "message")
    ending = text_at(data, "choices", 0, "finish_reason").partition(":")[0]  # Gemini adds which filter
    if ending in ("error", "abort", "insufficient_system_resource"):
        raise ProviderFault("retry", "The host failed part of the way through its reply.")
    parts = list_at(message, "content")
    text = text_at(message, "content") or "".join(text_at(part, "text") for part in parts)
    calls = _tool_calls(message)
    return Reply(
        text=text if text.strip() else text_at(message, "refusal"),
        reasoning=_reasoning(message),
        tool_calls=calls,
        reasoning_state=reasoning_state("chat", calls and _to_send_back(message)),
        input_tokens=count_at(data, "usage", "prompt_tokens"),
        output_tokens=_output_tokens(dig(data, "usage")),
        cost=amount_at(data, "usage", "cost"),
        host=text_at(data, "provider"),
        notes=notes.of_ending(ending),
        odds=first_word_odds(list_at(data, "choices", 0, "logprobs", "content")) if request.odds else {},
    )


def _message(message: Message, signs_calls: bool) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.tool_calls:
        kept = kept_reasoning("chat", message)
        sent |= dig(kept, "message") or {}
        sent["tool_calls"] = [
            {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
            | (dig(kept, "calls", at) or {})
            for at, call in enumerate(message.tool_calls)
        ]
        if signs_calls:
            sent["tool_calls"][0].setdefault("extra_content", _UNSIGNED)
    if message.tool_call_id:
        sent["tool_call_id"] = message.tool_call_id
    return sent


def _tool(tool: Tool) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": parameters_of(tool)}
    return {"type": "function", "function": function}


def _to_send_back(message: Any) -> dict[str, Any]:
    own = {name: message[name] for name in _SENT_BACK if message.get(name) is not None}
    calls = [
        {name: call[name] for name in _SENT_BACK_WITH_A_CALL if call.get(name)}
        for call in _named_calls(message)
    ]
    return {"message": own, "calls": calls} if own or any(calls) else {}


def _output_tokens(usage: Any) -> int | None:
    """Gemini bills reasoning as output, and counts it only in the total."""
    prompt, output, total = (count_at(usage, f"{name}_tokens") for name in ("prompt", "completion", "total"))
    return output if prompt is None or total is None else max(output or 0, total - prompt)


def _reasoning(message: Any) -> str:
    details = (
        text_at(one, "text") or text_at(one, "summary") for one in list_at(message, "reasoning_details")
    )
    given = text_at(message, "reasoning") or text_at(message, "reasoning", "content")
    return given or text_at(message, "reasoning_content") or "".join(details)


def _named_calls(message: Any) -> list[Any]:
    calls = list_at(message, "tool_calls") or [{"function": dig(message, "function_call")}]
    return [call for call in calls if text_at(call, "function", "name")]


def _tool_calls(message: Any) -> tuple[ToolCall, ...]:
    return tuple(
        ToolCall(
            id=text_at(call, "id") or f"call_{number}",
            name=text_at(call, "function", "name"),
            arguments=text_at(call, "function", "arguments")
            or json.dumps(dig(call, "function", "arguments") or {}),
        )
        for number, call in enumerate(_named_calls(message))
    )
