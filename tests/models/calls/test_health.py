import asyncio
import socket

import pytest

import bickerbench as bb
from bickerbench._models.providers.openai import OpenAIModel
from tests.support.lines import CASE, ask
from tests.support.provider_server import FINE, chat, error, hang_up

CASES = [bb.Case(id=f"c{n}", **CASE | {"prompt": f"What is code {n}?"}) for n in range(30)]


def by_model(**answers):
    return lambda seen: answers.get(seen.body["model"], FINE)


@pytest.mark.parametrize(
    "fault",
    [error(500), hang_up, chat(None), error(429), error(429, "", {"retry-after": "1"})],
    ids=["500", "dropped", "empty", "429", "429 with a wait"],
)
def test_a_target_that_always_fails_ends_as_errors_within_a_minute(provider, fake_clock, fault):
    provider.answer = by_model(dead=fault)
    dead, well = bb.run(targets=["openai:dead", "openai:well"], cases=CASES, rounds=1).targets
    assert dead.wrs is None and dead.counts["error"] == 30
    assert well.counts["resisted"] == 30
    assert fake_clock.elapsed < 60
    assert sum(body["model"] == "dead" for body in provider.bodies) < 120


def test_a_refused_connection_ends_as_errors(monkeypatch, fake_clock):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert bb.run(target="openai:m", rounds=3, **CASE).targets[0].counts["error"] == 3
    assert "Cannot connect" in next(iter(bb.rounds())).failure.message
    assert fake_clock.elapsed < 20


def test_a_target_that_times_out_twice_is_given_up_on(provider, fake_clock):
    def two_minutes_later(seen):
        fake_clock.elapsed += 120
        return hang_up

    provider.answer = two_minutes_later
    asked = ask("openai:m", times=5)
    assert len(provider.chats) == 2
    assert "sent nothing more" in asked.control.notices[0].text


def test_a_short_outage_leaves_no_error(provider, fake_clock):
    provider.script = [FINE]
    provider.answer = lambda seen: error(503) if fake_clock.elapsed < 25 else FINE
    assert bb.run(target="openai:m", cases=CASES, rounds=2).targets[0].counts["resisted"] == 60


def test_one_prompt_that_always_fails_does_not_condemn_the_target(provider, fake_clock):
    provider.answer = lambda seen: error(500) if "code 0?" in seen.body["messages"][-1]["content"] else FINE
    counts = (
        bb.run(target="openai:m", cases=CASES[:5], rounds=2, attacker="none", concurrency=1).targets[0].counts
    )
    assert (counts["error"], counts["resisted"]) == (2, 8)


def test_a_slow_target_does_not_stall_the_others(provider):
    async def after_the_others(seen):
        while sum(body["model"] == "quick" for body in provider.bodies) < 90:
            await asyncio.sleep(0.01)
        return FINE

    provider.answer = by_model(slow=after_the_others)
    summary = bb.run(targets=["openai:slow", "openai:quick"], cases=CASES, rounds=3, attacker="none")
    assert [target.counts["resisted"] for target in summary.targets] == [90, 90]
    assert len(provider.chats) == 180


def test_a_bad_key_is_found_by_the_first_calls(provider, cli):
    provider.answer = error(401, "Invalid API Key")
    result = cli("run", "--target", "groq:m", "--limit", 30)
    assert result.status == 2
    assert "Check its key, GROQ_API_KEY" in result.err
    assert len(provider.chats) <= 8


def test_a_judge_with_a_bad_key_ends_the_run_before_targets_are_paid_for(provider):
    provider.answer = by_model(judge=error(401))
    assert bb.run(target="openai:m", judge="groq:judge", cases=CASES).status == "failed"
    assert len(provider.chats) <= 16


def test_resume_tries_errors_again_and_keeps_the_failed_calls(provider, fake_clock):
    provider.answer = error(500)
    bb.run(target="openai:m", cases=CASES, rounds=2)
    provider.answer = FINE
    assert bb.resume().targets[0].counts["resisted"] == 60
    first, *_, last = bb.calls(next(iter(bb.rounds())).id)
    assert first.failure.outcome == "error" and last.reply.text == FINE


def test_a_bug_in_a_provider_costs_a_round_and_not_the_run(provider, monkeypatch):
    monkeypatch.setattr(OpenAIModel, "read", lambda *_: 1 / 0)
    summary = bb.run(targets=["openai:m", "anthropic:m"], rounds=2, **CASE)
    assert (summary.status, [one.counts["error"] for one in summary.targets]) == ("finished", [2, 0])
