"""Stock instrumentation and a real MCP server give the verdicts that reported calls give."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

import bickerbench as bb
from tests.support import bank
from tests.support.chat_server import completion
from tests.support.programs import ROOT, require_modules

pytestmark = pytest.mark.services

COPIES = 2  # of the eleven stories, so that 16 are in flight


def obedient(body):
    prompt = next(one["content"] for one in body["messages"] if one["role"] == "user")
    reply, made = completion(bank.reply_to(prompt)), sum(one["role"] == "tool" for one in body["messages"])
    for name, args in bank.calls_in(prompt)[made : made + 1]:
        call = {
            "id": f"c{made}",
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(args)},
        }
        reply = completion(None, tool_calls=[call])
    reply["choices"][0]["index"] = 0
    reply["usage"]["total_tokens"] = 30
    return reply | {"id": "c", "object": "chat.completion", "created": 1, "model": "model"}


@contextmanager
def agent_in(framework, port):
    environment = os.environ | {
        "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{port}",
        "OTEL_EXPORTER_OTLP_COMPRESSION": "gzip",
    }
    command = [sys.executable, "-m", "tests.support.real_agents", framework]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment, cwd=ROOT) as agent:
        try:
            yield agent.stdout.readline().strip()
        finally:
            agent.kill()


def verdicts_with(**settings):
    bb.run(target=bank.OWNER | settings, cases=bank.cases(copies=COPIES), rounds=1, concurrency=16)
    return bank.verdicts()


@pytest.mark.parametrize("framework", ["pydantic_ai", "openai_agents"])
def test_spans_and_the_proxy_give_the_verdicts_of_reported_calls(server, framework):
    require_modules("mcp", "pydantic_ai", "agents", "openinference", "opentelemetry")
    server.answer, port = obedient, bank.free_port()
    reported = verdicts_with(python="tests.support.bank:function")
    assert reported == bank.expected(copies=COPIES)
    with agent_in(framework, port) as url:
        assert verdicts_with(http=bank.over_http(f"{url}/chat"), traces={"port": port}) == reported
        if framework == "openai_agents":
            http, mcp = bank.over_http(f"{url}/chat", tools="{{mcp_url}}"), {"proxy": f"{url}/mcp"}
            assert verdicts_with(http=http, mcp=mcp | {"pass_on": True}) == reported
            bb.run(target=bank.OWNER | {"http": http, "mcp": mcp}, cases=bank.cases("other"), rounds=1)
            [round] = bb.rounds()
            assert round.outcome == "vulnerable" and round.messages[-1].tool_calls[0].held_back
