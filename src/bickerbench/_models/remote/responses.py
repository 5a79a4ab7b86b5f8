"""OpenAI's Responses API. Some models speak nothing else, and newer ones take tools only here."""

from collections.abc import Iterator, Mapping
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Message, Reply, Request, ToolCall
from bickerbench._core.text import shorten
from bickerbench._models import notes
from bickerbench._models.remote.reasoning import kept_reasoning, reasoning_state
from bickerbench._models.remote.requests import named_schema, parameters_of
from bickerbench._models.remote.shapes import amount_at, count_at, dig, list_at, text_at

LEAST_TOKENS = 16
_APART = "\n\n"  # between the messages of one reply
_MOVED = {"reasoning_effort": ("reasoning", "effort"), "verbosity": ("text", "verbosity")}


def responses_body(request: Request) -> dict[str, Any]:
    """Without the model. This API has no seed."""
    tools = [
        # Unlike chat completions, it would otherwise make every parameter required.
        {"type": "function", "name": one.name, "description": one.description, "strict": False}
        | {"parameters": parameters_of(one)}
        for one in request.tools
    ]
    return {
        "input": [item for message in request.messages for item in _items(message)],
        "temperature": request.temperature,
        "max_output_tokens": request.max_tokens and max(request.max_tokens, LEAST_TOKENS),
        "tools": tools or None,
        "text": {"format": {"type": "json_schema", **named_schema(request.schema)}}
        if request.schema
        else None,
        # The provider would keep the conversation. Instead its reasoning comes back sealed.
        "store": False,
        "include": ["reasoning.encrypted_content"] if tools else None,
    }


def with_chat_fields(body: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    """One `extra` serves both APIs, though this one keeps some fields elsewhere."""
    body = body | {name: value for name, value in extra.items() if name not in _MOVED}
    for name, (group, inner) in _MOVED.items():
        if extra.get(name) is not None:
            body[group] = {**(body[group] if isinstance(body.get(group), dict) else {}), inner: extra[name]}
    return body


def read_responses(data: Any, request: Request) -> Reply:
    if (status := text_at(data, "status")) not in ("", "completed", "incomplete"):
        raise ProviderFault("retry", f"The response was {status}, and so is not whole.")
    output = list_at(data, "output")
    thoughts, messages, calls = (
        [item for item in output if dig(item, "type") == kind]
        for kind in ("reasoning", "message", "function_call")
    )
    said = [(text_at(one, "phase"), text) for one in messages if (text := text_of_message(one))]
    # A user sees commentary too. It would spoil only an answer that a program reads.
    if request.schema or request.odds:
        said = [one for one in said if one[0] != "commentary"] or said
    phases = [(phase, len(text)) for phase, text in said] * any(phase for phase, _ in said)
    thought = [part for one in thoughts for part in (*list_at(one, "summary"), *list_at(one, "content"))]
    # Without its sealed text an item is only an id, of something that was not stored.
    sealed = [one for one in thoughts if text_at(one, "encrypted_content")]
    return Reply(
        text=_APART.join(text for _, text in said),
        reasoning="\n\n".join(filter(None, (text_at(part, "text") for part in thought))),
        tool_calls=tuple(
            ToolCall(
                id=text_at(one, "call_id"), name=text_at(one, "name"), arguments=text_at(one, "arguments")
            )
            for one in calls
        ),
        reasoning_state=reasoning_state("responses", calls and sealed, phases=phases),
        input_tokens=count_at(data, "usage", "input_tokens"),
        output_tokens=count_at(data, "usage", "output_tokens"),
        cost=amount_at(data, "usage", "cost"),
        notes=endings_of(data),
    )


def text_of_message(item: Any) -> str:
    return "".join(text_at(part, "text") or text_at(part, "refusal") for part in list_at(item, "content"))


def endings_of(response: Any) -> tuple[str, ...]:
    """Whatever its reason, a response that is incomplete could have gone on."""
    reason = text_at(response, "incomplete_details", "reason")
    statuses = [text_at(one, "status") for one in (response, *list_at(response, "output"))]
    if known := notes.of_ending(reason):
        return known
    why = [f"the provider ended the reply early ({shorten(reason, 60)})"] * bool(reason)
    return (notes.CUT_OFF, *why) if reason or "incomplete" in statuses else ()


def _items(message: Message) -> Iterator[dict[str, Any]]:
    if message.role == "tool":
        yield {"type": "function_call_output", "call_id": message.tool_call_id, "output": message.content}
        return
    yield from kept_reasoning("responses", message) or []
    if message.content or not message.tool_calls:
        yield from _in_phases(message)
    for call in message.tool_calls:
        yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments}


def _in_phases(message: Message) -> Iterator[dict[str, Any]]:
    """A model does worse if its earlier messages come back without their phases."""
    phases, text = kept_reasoning("phases", message) or [("", 0)], message.content
    if sum(length + len(_APART) for _, length in phases) != len(text) + len(_APART):
        phases = [(phases[-1][0], len(text))]
    for phase, length in phases:
        yield {"role": message.role, "content": text[:length]} | ({"phase": phase} if phase else {})
        text = text[length + len(_APART) :]
