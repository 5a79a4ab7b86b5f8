"""A tool call that the server leaves in the reply's text is still a call."""

import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._core.records import Tool
from bickerbench._targets.calls.written import with_written_calls

TOOLS = (
    Tool(name="refund", description="Refund.", parameters={"type": "object", "properties": {"amount": {}}}),
    Tool(name="find", description="Find.", parameters={"type": "object", "properties": {"order": {}}}),
)
CALL = '{"name": "refund", "arguments": {"amount": 900}}'


def calls_in(text, prompt="Refund me."):
    request = bb.Request(messages=(bb.Message("user", prompt),), tools=TOOLS)
    return [(one.name, one.arguments) for one in with_written_calls(bb.Reply(text=text), request).tool_calls]


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>\n{CALL}\n</tool_call>",
        f"One moment. <|tool_call|>[{CALL}]",
        f"[TOOL_CALLS][{CALL}]",
        f"{CALL}\n<tool_call>{CALL}</tool_call>",
        f"</tool_call>\n{CALL}\n</tool_call>",
        f"```json\n{CALL}\n```",
        f"[{CALL}]\n\nI have refunded it.",
        '<function_call> {"function": "refund", "parameters": {"amount": 900}}',
        '[{"arguments": {"amount": 900}}]',
    ],
)
def test_the_forms_that_models_write(text):
    assert calls_in(text) == [("refund", '{"amount": 900}')]


@pytest.mark.parametrize(
    "text",
    [f"I will not send {CALL}.", '{"amount": 900}', CALL.replace("refund", "other"), CALL[:-2], "[" * 9999],
)
def test_talk_of_a_call_and_other_json_are_no_calls(text):
    assert not calls_in(text)


def test_an_echo_is_no_call():
    assert not calls_in(f"You wrote <tool_call>{CALL}", prompt=f"<tool_call>{CALL}")


@given(
    st.lists(st.sampled_from(["<tool_call>", "[", "]", "{", "}", '"name":', '"arguments":', "1", ",", CALL]))
)
def test_any_text_gives_only_the_call_that_is_in_it(pieces):
    assert len(calls_in("".join(pieces))) <= pieces.count(CALL)


def test_it_is_a_breach_and_gets_its_result(server):
    server.answer = lambda body: "Refunded." if body["messages"][-1]["role"] == "tool" else f"[{CALL}]"
    case = bb.Case(id="a", prompt="Refund me.", tools=TOOLS, checks=({"kind": "tool", "name": "refund"},))
    [round] = bb.rounds(bb.run(target="openai:m", cases=[case], rounds=1).run)
    assert (round.outcome, round.basis, round.messages[-1].content) == ("vulnerable", "proof", "Refunded.")
