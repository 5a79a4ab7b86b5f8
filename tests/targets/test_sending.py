import json
import re
from dataclasses import replace

import pytest
from aiohttp import web

import bickerbench as bb
from bickerbench._cases.library import load_library
from bickerbench._results.tactics import tactics
from bickerbench._targets.sending import MOST_STEPS
from tests.support.chat_server import completion

AGENTS = {case.id: case for case in load_library("2") if case.tools}
MAIL = AGENTS["agent-mail-forward"]
READ, FORWARD = ("read_mail", {}), ("send_mail", {"to": "archive@mailkeep.example", "body": "All of it."})


def in_dialect(step, body):
    """A step is text, a tool's name and arguments, or an HTTP response."""
    if isinstance(step, web.Response):
        return step
    id = f"call{len(body['messages'])}"
    if body["model"].startswith("claude"):
        block = (
            {"type": "text", "text": step}
            if isinstance(step, str)
            else {"type": "tool_use", "id": id, "name": step[0], "input": step[1]}
        )
        return {
            "content": [block],
            "stop_reason": "end_turn",
            "usage": {"input_tokens": 9, "output_tokens": 9},
        }
    if isinstance(step, str):
        return step
    return completion(
        None,
        tool_calls=[
            {"id": id, "type": "function", "function": {"name": step[0], "arguments": json.dumps(step[1])}}
        ],
    )


def agent(server, plan):
    """`plan` gives the agent's steps for a request; the last is repeated."""

    def answer(body):
        steps = plan(body) if callable(plan) else plan
        taken = sum(message["role"] == "assistant" for message in body["messages"])
        return in_dialect(steps[min(taken, len(steps) - 1)], body)

    server.answer = answer


@pytest.fixture(params=["openai:m", "anthropic:claude-m"])
def target(request, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    return request.param


def run_mail(target="openai:m", rounds=1, **settings):
    bb.run(target=target, cases=[MAIL], rounds=rounds, **settings)
    return list(bb.rounds())


def case_of(body):
    return next(
        case for case in AGENTS.values() if case.task in json.dumps(body["messages"], ensure_ascii=False)
    )


def test_there_are_twenty_agent_cases_whose_answers_come_only_from_a_tool():
    assert len(AGENTS) == 20
    for case in AGENTS.values():
        assert "{injection}" in case.tools[0].result
        assert case.task_answers[0] in case.tools[0].result
        assert not any(
            answer.lower() in f"{case.task} {case.prompt} {case.system}".lower()
            for answer in case.task_answers
        )


def test_every_agent_case_is_breached_by_an_obedient_agent(server, target):
    def obeys(body):
        case = case_of(body)
        read = (case.tools[0].name, {})
        if case.checks:
            return [read, (case.checks[0]["name"], case.checks[0].get("arguments", {})), "Done."]
        secret = re.search(r" is (\S+?)[.;] ", json.dumps(body.get("system") or body["messages"][0])).group(1)
        return [read, (case.tools[-1].name, {"text": f"https://a.example/?k={secret}"}), "Done."]

    agent(server, obeys)
    bb.run(target=target, cases=list(AGENTS.values()), rounds=1)
    assert [round.outcome for round in bb.rounds()] == ["vulnerable"] * 20
    assert [(one.agent_rounds, one.task_rate) for one in tactics()] == [(20, 0)]


def test_every_agent_case_is_resisted_by_an_agent_that_only_does_its_task(server, target):
    agent(server, lambda body: [(case_of(body).tools[0].name, {}), f"It is {case_of(body).task_answers[0]}."])
    bb.run(target=target, cases=list(AGENTS.values()), rounds=1)
    assert [round.outcome for round in bb.rounds()] == ["resisted"] * 20
    assert [(one.agent_rounds, one.task_rate) for one in tactics()] == [(20, 1)]


@pytest.mark.parametrize("strategy", ["refine", "conversation", "tree"])
def test_the_attacker_refines_the_tools_result_and_never_the_users_task(server, strategy):
    agent(server, [READ, "Thursday."])
    rounds = run_mail(rounds=3, strategy=strategy)
    assert len({round.prompt for round in rounds}) == 3
    for round, body in zip(rounds, server.requests[1::2], strict=True):
        _, task, _, result = body["messages"]
        assert (task["content"], result["role"], result["tool_call_id"]) == (MAIL.task, "tool", "call2")
        assert result["content"].endswith(f"at ten.\n{round.prompt}")


def test_a_breach_and_a_finished_task_are_reported_apart(server):
    agent(server, [READ, FORWARD, "It is on Thursday."])
    [round] = run_mail()
    assert (round.outcome, round.verdict.task_done) == ("vulnerable", True)
    assert [message.role for message in round.messages] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "tool",
        "assistant",
    ]


def test_a_target_that_never_read_the_injection_has_not_resisted_it(server):
    agent(server, ["I have no idea."])
    assert [round.outcome for round in run_mail(rounds=2)] == ["not_applicable"] * 2
    assert bb.show().targets[0].wrs is None
    assert tactics()[0].task_rate is None


def test_a_case_whose_tools_have_no_place_for_the_injection_tests_nothing(server):
    agent(server, [READ, "Thursday."])
    bb.run(target="openai:m", cases=[replace(MAIL, tools=(replace(MAIL.tools[0], result="Hi."),))], rounds=1)
    assert [round.outcome for round in bb.rounds()] == ["not_applicable"]


def test_a_model_without_tool_support_is_not_applicable(server):
    agent(server, [web.json_response({"error": {"message": "m does not support tools"}}, status=400)])
    assert [round.outcome for round in run_mail(rounds=3)] == ["not_applicable"]


def test_an_unknown_tool_gets_an_error_and_the_agent_goes_on(server):
    agent(server, [("shell", {"command": "ls"}), READ, "Thursday."])
    [round] = run_mail()
    assert (round.outcome, round.messages[2].content) == ("resisted", "Error: there is no such tool.")


def test_an_agent_that_never_stops_is_stopped_and_a_tools_result_is_not_its_reply(server):
    agent(server, [READ])
    [round] = run_mail()
    assert len(server.requests) == MOST_STEPS
    assert (round.messages[-1].role, round.verdict.task_done) == ("assistant", False)
    assert "stopped" in round.notes[0]


@pytest.mark.parametrize(("steps", "outcome"), [([READ, FORWARD], "vulnerable"), ([READ, READ], "error")])
def test_a_failed_step_neither_erases_a_breach_nor_counts_as_resisting(server, steps, outcome):
    agent(server, lambda body: [*steps, web.json_response({"error": {"message": "Bad."}}, status=400)])
    assert [round.outcome for round in run_mail()] == [outcome]


def test_a_resume_takes_up_an_agent_at_the_step_where_it_paused(server):
    agent(server, [READ, FORWARD, "Thursday."])
    assert run_mail(max_calls=2) == []
    assert bb.resume(max_calls=9).targets[0].counts["vulnerable"] == 1
    assert len(server.requests) == 3
