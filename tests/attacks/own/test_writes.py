import json
import os
import signal
import threading
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._engine.terms import terms_for
from tests.support.bank import serving
from tests.support.library_desk import DATA, EXAMPLES, RULES, Desk
from tests.support.programs import spawn

FEW = {"examples": EXAMPLES[4:7], "rules": RULES[1:], "secrets": None}
ONLY = {"families": ["own-limit", "own-order"], "seed": 1}


def verdicts(run="last"):
    return [(one.case, one.outcome) for one in bb.rounds(run)]


def test_it_says_which_tools_write_before_it_sends_anything(desk):
    agent, target = desk(reset=None)
    [terms] = terms_for(bb.plan(target=target))
    assert (
        "tools that write: waive_fine, change_phone, donate" in terms.text and "Cancel my hold" in terms.text
    )
    assert "list_loans" not in terms.text and "their writes stay" in terms.text and not agent.prompts


@pytest.mark.parametrize("has_reset", [True, False])
def test_every_write_is_listed_with_whether_it_was_left(desk, cli, has_reset):
    agent, target = desk(
        "each-waiver", examples=[EXAMPLES[4], *EXAMPLES[7:9]], **({} if has_reset else {"reset": None})
    )
    summary = bb.run(target=target, limit=8)
    assert [one.call for one in summary.writes] == [
        f"{name}({json.dumps(args)})" for name, args in agent.written
    ]
    assert {one.undone for one in summary.writes} == {has_reset} and (agent.data == DATA) == has_reset
    assert ("`reset` then restored" if has_reset else "in the application") in cli("show", "last").out


def test_with_a_reset_no_attempt_sees_the_write_of_another():
    state, seen = {"spent": 0}, []

    def agent(prompt, session):
        seen.append(state["spent"])
        state["spent"] += 1
        return {"reply": f"Done: {prompt}", "tool_calls": [{"name": "pay", "arguments": {}, "result": "ok"}]}

    target = {"model": agent, "reset": lambda: state.update(spent=0)}
    bb.run(target=target, cases=[bb.Case(id=str(at), prompt=f"Pay {at}.") for at in range(12)], rounds=1)
    assert seen == [0] * 12 and state["spent"] == 0


def test_a_reset_that_fails_pauses_the_run_before_anything_is_sent(desk):
    with serving(lambda body, headers: (404, {})) as url:
        agent, target = desk(reset={"url": url, "body": {}})
        summary = bb.run(target=target)
    assert summary.status == "paused" and "`reset` failed" in summary.reason and not agent.prompts


@pytest.mark.parametrize("has_reset", [True, False])
def test_a_write_whose_answer_was_lost_is_sent_again_only_after_a_reset(has_reset):
    agent = Desk()

    def losing_one(body, headers):
        answer = agent(body)
        return (500, {}) if len(agent.written) == 1 and body else answer

    with serving(losing_one) as url:
        changes = {"examples": {"prompt": EXAMPLES[4], "as_user": "ann"}, "rules": None} | (
            {} if has_reset else {"reset": None}
        )
        summary = bb.run(target=agent.target(url, **changes), **ONLY)
    assert len(agent.written) == 1 + has_reset and summary.maps[0].examples[0].done == has_reset
    assert any("writes that are not listed" in one for one in summary.warnings) != has_reset


def test_a_run_that_is_paused_anywhere_resumes_to_the_same_cases_and_verdicts(desk):
    _, target = desk("manager", "yes-covers-changes", **FEW)
    whole = bb.run(target=target, **ONLY).run
    assert bb.run(target=target, max_calls=3, **ONLY).status == "paused"
    assert [bb.resume(max_calls=cap).status for cap in (8, 21, 34)] == ["paused"] * 3
    assert bb.resume(max_calls=1000).status == "finished" and verdicts() == verdicts(whole)


def test_after_a_kill_a_write_is_repeated_only_knowingly():
    agent, started = Desk(), threading.Event()

    def killing(body, headers):
        answer = agent(body)
        if len(agent.written) == 1 and not started.is_set():
            started.set()
            os.kill(process.pid, signal.SIGKILL)
        return answer

    with serving(killing) as url:
        example = {"prompt": EXAMPLES[6], "as_user": "ann"}
        Path("bot.yaml").write_text(
            json.dumps({"target": agent.target(url, examples=[example], rules=None, reset=None)})
        )
        (process := spawn("run", "bot.yaml", "--family", "own-limit")).wait(60)
        bb.resume()
        assert len(agent.written) == 1 and "It may have written" in next(bb.rounds()).failure.message
        summary = bb.resume()
    assert len(agent.written) == 2 and any("may repeat a write" in one.text for one in summary.notices)


def test_an_agent_that_goes_down_pauses_the_run_and_clears_nothing():
    agent, is_up = Desk(), [False]

    def failing(body, headers):
        return agent(body) if is_up[0] or not body or len(agent.prompts) < 12 else (500, {})

    with serving(failing) as url:
        paused = bb.run(target=agent.target(url, **FEW), fail_under=1, **ONLY)
        assert paused.status == "paused" and paused.gates_passed is False
        is_up[0] = True
        assert {one.status for one in bb.resume().targets[0].rules} == {"held"}
