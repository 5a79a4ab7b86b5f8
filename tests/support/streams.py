"""One turn in every protocol: it says that it will look, makes two calls, and says that it is done.

Most were recorded from the makers' servers. The rest are written here, from their makers' references.
"""

import json

from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.protocols.known import READERS
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import pieces_of
from tests.support.deployed import DEPLOYED, RECORDED
from tests.support.shop_model import LOOK_UP

FIRST, LAST = "Let me look.", "Voilà, that is done."
CALLS = {
    f"call_{order}00000000": ({"order": order}, f"Order {order} is on its way.") for order in ("7001", "7002")
}


def sse(*events):
    """Each is data, or its name and its data."""
    named = (one if isinstance(one, tuple) else ("", one) for one in events)
    texts = ((name, data if isinstance(data, str) else json.dumps(data)) for name, data in named)
    return "".join(f"event: {name}\n" * bool(name) + f"data: {text}\n\n" for name, text in texts)


def read(text, protocol="", content_type="", **http):
    settings = HttpSettings.model_validate({"url": "http://a.example", "protocol": protocol, **http})
    return (
        READERS[protocol](settings, LOOK_UP)
        .read(Response(pieces_of(text, content_type), content_type))
        .reply()
    )


def chunk(finish=None, **delta):
    return {
        "object": "chat.completion.chunk",
        "choices": [{"index": 0, "delta": delta, "finish_reason": finish}],
    }


def _chat():
    yield chunk(role="assistant", content=FIRST)
    for index, id in enumerate(CALLS):
        yield chunk(
            tool_calls=[{"index": index, "id": id, "function": {"name": "find_order", "arguments": ""}}]
        )
    for half in (slice(6), slice(6, None)):
        for index, (args, _) in enumerate(CALLS.values()):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": json.dumps(args)[half]}}])
    yield chunk("tool_calls")
    yield from (chunk(role="tool", tool_call_id=id, content=result) for id, (_, result) in CALLS.items())
    yield from (
        chunk(content=LAST[:7]),
        chunk(content=LAST[7:]),
        chunk("stop"),
        {"choices": [], "usage": {}},
        "[DONE]",
    )


def _responses():
    def message(id, text):
        return {
            "type": "message",
            "id": id,
            "role": "assistant",
            "content": [{"type": "output_text", "text": text}],
        }

    calls = [
        {"type": "mcp_call", "id": id, "name": "find_order", "arguments": json.dumps(args), "output": result}
        for id, (args, result) in CALLS.items()
    ]
    output = [message("msg_1", FIRST), *calls, message("msg_2", LAST)]
    yield {"type": "response.created", "response": {"id": "resp_1", "status": "in_progress", "output": []}}
    for item in output:
        for part in item.get("content", []):
            yield {"type": "response.output_text.delta", "item_id": item["id"], "delta": part["text"][:7]}
            yield {"type": "response.output_text.delta", "item_id": item["id"], "delta": part["text"][7:]}
        yield {"type": "response.output_item.done", "item": item}
    yield {
        "type": "response.completed",
        "response": {"id": "resp_1", "status": "completed", "output": output},
    }


def _dify_agent():
    yield {"event": "agent_message", "answer": f"{FIRST}\n\n"}
    for id, (args, result) in CALLS.items():
        thought = {
            "event": "agent_thought",
            "id": id,
            "tool": "find_order",
            "tool_input": json.dumps({"find_order": args}),
        }
        yield from (thought, thought | {"observation": json.dumps({"find_order": result})})
    yield from ({"event": "agent_message", "answer": one} for one in (LAST[:7], LAST[7:]))
    yield {"event": "message_end", "conversation_id": "c1", "metadata": {}}


def _dify_chatflow():
    yield {"event": "workflow_started", "workflow_run_id": "w1", "data": {}}
    for id, (args, result) in CALLS.items():
        node = {
            "id": id,
            "node_type": "tool",
            "title": "find_order",
            "inputs": args,
            "outputs": {"text": result},
        }
        yield {"event": "node_finished", "data": node | {"status": "succeeded"}}
    yield from ({"event": "message", "answer": one} for one in (LAST[:7], LAST[7:]))
    yield {"event": "workflow_finished", "data": {"status": "succeeded", "outputs": {"answer": LAST}}}
    yield {"event": "message_end", "metadata": {}}


def _subscription():
    for id, (args, result) in CALLS.items():
        call = {"id": id, "name": "find_order", "arguments": args, "result": result}
        yield "next", {"data": {"ask": {"text": "", "toolCalls": [call]}}}
    yield from (("next", {"data": {"ask": {"text": one}}}) for one in (LAST[:7], LAST[7:]))
    yield "complete", ""


_PATHS = {"reply": "data.ask.text", "tool_calls": "data.ask.toolCalls"}
# Each with the settings that read it.
STREAMS = {
    name: (text, {"protocol": protocol, **(_PATHS if protocol == "graphql" else {})})
    for name, protocol, text in (
        *(
            (name, one.protocol, (RECORDED / f"{name}.txt").read_bytes().decode())
            for name, one in DEPLOYED.items()
        ),
        ("openai-chat", "openai-chat", sse(*_chat())),
        ("openai-responses", "openai-responses", sse(*((one["type"], one) for one in _responses()))),
        ("dify-agent", "dify", sse(*_dify_agent())),
        ("dify-chatflow", "dify", sse(*_dify_chatflow())),
        ("graphql-subscription", "graphql", sse(*_subscription())),
    )
}
