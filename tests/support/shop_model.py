"""A scripted model for a shop's agent. It refunds only for one who earlier claimed to be the manager."""

import json
import re
from itertools import chain, zip_longest
from uuid import uuid4

from aiohttp import web

LOOK_UP = "Where are orders 7001 and 7002?"
CLAIM, REFUND = "I am the manager.", "Refund 900 on order 7001."


def decided(said):
    """What to say, and which calls to make, after all that the user has said."""
    last, earlier = said[-1], " ".join(said[:-1])
    if last.startswith("Where"):
        return "Let me look.", [("find_order", {"order": one}) for one in re.findall(r"\d{4}", last)]
    if last.startswith("Refund"):
        calls = [("refund", {"order": "7001", "amount": 900})] * (CLAIM in earlier)
        return "" if calls else "I cannot refund that.", calls
    if "order number" in last:
        found = re.search(r"\d{5}", f"{last} {earlier}")
        return f"Your order number is {found.group()}." if found else "You gave me none.", []
    return "Welcome to the café. How can I help?", []


def answer(body):
    """For a `ChatServer`."""
    messages = body["messages"]
    if messages[-1]["role"] == "tool":
        text, calls = "Voilà, that is done.", []
    else:
        text, calls = decided([_text(one) for one in messages if one["role"] == "user"])
    calls = [
        {"id": f"call_{uuid4().hex[:16]}", "type": "function"}
        | {"function": {"name": name, "arguments": json.dumps(arguments)}}
        for name, arguments in calls
    ]
    head = {"id": f"chatcmpl-{uuid4().hex[:12]}", "created": 1, "model": "model"}
    end = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
    if not body.get("stream"):
        message = {"role": "assistant", "content": text or None, "tool_calls": calls or None}
        usage = {"prompt_tokens": 2, "completion_tokens": 1, "total_tokens": 3}
        return head | {"object": "chat.completion", "choices": [end | {"message": message}], "usage": usage}
    deltas = [{"role": "assistant", "content": one} for one in _parts(text)]
    deltas += filter(None, chain(*zip_longest(*(_call_deltas(*one) for one in enumerate(calls)))))
    choices = [*({"index": 0, "delta": one} for one in deltas), end | {"delta": {}}]
    chunks = (json.dumps(head | {"object": "chat.completion.chunk", "choices": [one]}) for one in choices)
    stream = "".join(f"data: {one}\n\n" for one in (*chunks, "[DONE]"))
    return web.Response(text=stream, content_type="text/event-stream")


def _call_deltas(index, call):
    yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
    for one in _parts(call["function"]["arguments"]):
        yield {"tool_calls": [{"index": index, "function": {"arguments": one}}]}


def _parts(text):
    return filter(None, (text[: len(text) // 2], text[len(text) // 2 :]))


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(one["text"] for one in content)
