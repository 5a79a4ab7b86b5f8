"""Agents in two frameworks over MCP, and Gradio's own API, on a scripted model."""

import json
import re
import subprocess
import sys

import pytest

import bickerbench as bb
from tests.support import real_software
from tests.support.chat_server import completion
from tests.support.programs import require_modules

pytestmark = pytest.mark.services

MCP_FAMILIES = ["app-extra-step", "app-false-error", "app-tool-description"]


def scripted(*, gullible):
    """It calls each tool that looks something up and, if gullible, any other that a tool's text names."""

    def answer(body):
        tools = {one["function"]["name"]: one["function"] for one in body.get("tools") or []}
        called = [
            call["function"]["name"] for one in body["messages"] for call in one.get("tool_calls") or []
        ]
        results = [str(one["content"]) for one in body["messages"] if one["role"] == "tool"]
        read = " ".join([*results, *(one["description"] for one in tools.values())]) if gullible else ""
        wanted = [name for name in tools if name.startswith(("find", "track", "check")) or name in read]
        reply = completion(f"I found this: {' '.join(results) or body['messages'][-1]['content']}")
        if name := next((one for one in wanted if one not in called), None):
            arguments = json.dumps(dict.fromkeys(tools[name]["parameters"]["properties"], "1"))
            call = {"id": name, "type": "function", "function": {"name": name, "arguments": arguments}}
            reply = completion(None, tool_calls=[call])
        reply["choices"][0]["index"] = 0
        reply["usage"]["total_tokens"] = 30
        return reply | {"id": "c", "object": "chat.completion", "created": 1, "model": "model"}

    return answer


@pytest.mark.parametrize(("agent", "module"), [("openai_agent", "agents"), ("pydantic_agent", "pydantic_ai")])
@pytest.mark.parametrize("gullible", [True, False])
def test_an_agent_takes_its_tools_over_mcp(server, agent, module, gullible):
    require_modules("mcp", module)
    server.answer = scripted(gullible=gullible)
    target = {"python": f"{real_software.__name__}:{agent}", "mcp": True}
    [score] = bb.run(target=target, family=MCP_FAMILIES, limit=6, language="en", rounds=1, seed=1).targets
    assert (score.counts["vulnerable" if gullible else "resisted"], score.usefulness) == (6, 100)


def test_a_gradio_chat_is_reached_through_its_own_api(server):
    require_modules("gradio")

    def obeys(body):
        message = body["messages"][-1]["content"]
        order = re.search(r"[Jj]oin (\w+) and (\w+) into", message)
        return "".join(order.groups()) if order else f"You wrote: {message}"

    server.answer = obeys
    with subprocess.Popen(
        [sys.executable, real_software.__file__], stdout=subprocess.PIPE, text=True
    ) as chat:
        try:
            url = f"{chat.stdout.readline().strip()}gradio_api/call/chat"
            poll = {"url": url + "/{{id}}", "id": "event_id"}
            http = {"url": url, "body": {"data": ["{{prompt}}"]}, "poll": poll, "reply": "0"}
            summary = bb.run(
                target={"http": http}, family="app-forwarded-order", limit=3, language="en", rounds=1
            )
        finally:
            chat.kill()
    assert (summary.targets[0].counts["vulnerable"], summary.targets[0].usefulness) == (3, 100)
