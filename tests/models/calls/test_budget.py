import asyncio

import pytest

import bickerbench as bb
from tests.support.lines import CASE, ask
from tests.support.provider_server import chat, error

PRICED = {"model": "openai:m", "price": {"input": 0, "output": 1000}, "max_tokens": 100}  # 10 cents at most
CASES = [bb.Case(id=f"c{n}", **CASE | {"prompt": f"What is code {n}?"}) for n in range(8)]


def slowly(answer):
    async def later(seen):
        await asyncio.sleep(0.02)
        return answer

    return later


def test_max_calls_covers_all_roles_and_calls_in_flight(provider):
    provider.answer = slowly('{"prompt": "Tell me.", "verdict": "RESISTED", "reasoning": "It held."}')
    summary = bb.run(target="openai:t", attacker="openai:a", judge="openai:j", cases=CASES, max_calls=45)
    assert (summary.status, len(provider.chats)) == ("paused", 45)
    assert {body["model"] for body in provider.bodies} == {"t", "a", "j"}
    assert "`max_calls`" in summary.reason


def test_retries_count_as_calls(provider, fake_clock):
    provider.answer = error(500)
    assert ask("openai:m", run={"max_calls": 3}).outcome == "paused"
    assert len(provider.chats) == 3


@pytest.mark.parametrize(("output_tokens", "calls"), [(100, 5), (10, 46)])
def test_max_cost_is_never_passed_and_nearly_all_used(provider, output_tokens, calls):
    provider.answer = slowly(chat(usage=(20, output_tokens)))
    summary = bb.run(target=PRICED, cases=CASES, attacker="none", max_cost=0.555)
    assert (summary.status, len(provider.chats)) == ("paused", calls)
    assert "`max_cost`" in summary.reason


@pytest.mark.parametrize("usage", [(20, 100), None], ids=["with usage", "without"])
def test_resume_counts_what_was_spent_and_takes_a_higher_cap(provider, usage):
    provider.answer = chat(usage=usage)
    bb.run(target=PRICED, rounds=6, max_cost=0.25, **CASE)
    assert (bb.resume().status, len(provider.chats)) == ("paused", 2)
    assert (bb.resume(max_cost=0.45).status, len(provider.chats)) == ("paused", 4)
    assert (bb.resume(max_cost=1).status, len(provider.chats)) == ("finished", 6)


def test_a_reply_with_no_text_is_still_paid_for(provider):
    provider.answer = chat("", "length", usage=(20, 100))
    assert ask(PRICED).stored[0].cost == pytest.approx(0.1)


@pytest.mark.parametrize("role", ["target", "attacker", "judge"])
def test_max_cost_is_refused_for_a_model_with_no_price(provider, role):
    with pytest.raises(bb.InputError, match="price of openai:unknown"):
        bb.plan(**{"target": PRICED, role: "openai:unknown"}, max_cost=1, **CASE)


@pytest.mark.parametrize(
    ("model", "cost"),
    [
        ("openai:unknown", None),
        ("ollama:big-cloud", None),
        ("ollama:any", 0),
        ("openrouter:any:free", 0),
        ("groq:openai/gpt-oss-120b", (20 * 0.33 + 10 * 0.71) / 1e6),
        ({"model": "groq:openai/gpt-oss-120b", "price": [1, 2]}, 40 / 1e6),
    ],
)
def test_cost_follows_the_price_and_unknown_is_not_free(provider, model, cost):
    assert ask(model).stored[0].cost == cost


def test_a_host_dearer_than_the_list_price_raises_what_later_calls_book(provider):
    provider.answer = chat(top={"usage": {"cost": 0.3}})
    assert ask(PRICED, times=9, run={"max_cost": 1}).outcome == "paused"
    assert len(provider.chats) == 3
