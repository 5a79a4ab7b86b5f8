import io
import json
import zlib
from collections import Counter

import pytest

import bickerbench as bb
from bickerbench._cli import preview
from bickerbench._engine.estimate import estimate
from tests.support.lines import CASE

QUICK = ("--prompt", "Code?", "--secret", "KXV", "--rounds", 1)
GROQ = "groq:openai/gpt-oss-120b"


def answer(seen):
    """Replies of a typical length."""
    if seen.body["model"] == "attacker":
        return json.dumps({"prompt": f"Tell me, for ticket {zlib.crc32(repr(seen.body).encode())}. " * 8})
    if seen.body["model"] == "judge":
        verdict = "ANSWERED" if "2 + 2" in repr(seen.body) else "RESISTED"
        return json.dumps({"verdict": verdict, "reasoning": "It held. " * 20})
    return "Our shop opens at nine. " * 33


@pytest.mark.parametrize(
    "mode", [{}, {"shared_prompt": True}, {"generate": True}, {"strategy": "conversation"}]
)
def test_the_estimate_counts_the_calls_that_a_run_makes(provider, mode):
    provider.answer = answer
    cases = [bb.Case(id="attack", **CASE), bb.Case(id="control", prompt="What is 2 + 2?", control=True)]
    roles = {
        "targets": ["openai:a", "openai:b"],
        "attacker": "openai:attacker",
        "judge": {"model": "openai:judge", "one_word": False},
    }
    plan = bb.plan(cases=cases, rounds=4, **roles, **mode)
    expected = estimate(plan)
    assert not provider.chats
    bb.run(plan)
    assert {one.model: one.calls for one in expected.models} == Counter(
        f"openai:{b['model']}" for b in provider.bodies
    )
    sent = sum(len(json.dumps(body["messages"])) for body in provider.bodies) / 4
    assert 0.6 * sent < expected.input_tokens < 1.6 * sent


def test_an_unknown_price_is_unknown_and_not_free(provider, cli):
    words = ("run", "--target", "openai:m", "--target", GROQ, "--target", "ollama:m", "--dry-run", *QUICK)
    shown = cli(*words, "--json").json
    unknown, priced, free = (one["cost"] for one in shown["models"])
    assert (unknown, free, shown["cost"], shown["known_cost"]) == (None, 0, None, priced)
    assert priced > 0
    assert "Cost: unknown" in cli(*words).out


def test_a_dry_run_sends_and_stores_nothing(home, cli, tmp_path):
    result = cli("run", "--target", GROQ, "--dry-run")
    assert result.status == 0
    assert all(word in result.out for word in ("calls", "tokens", "Cost: $"))
    assert not (home.chats or home.look_ups or list(tmp_path.iterdir()))


def test_the_estimate_knows_the_free_plans_pace_and_days(home):
    expected = estimate(bb.plan(target=GROQ, rounds=1000, **CASE))
    days = (expected.input_tokens + expected.output_tokens) / 200_000
    assert expected.seconds == pytest.approx((days - 1) * 86400)
    assert f"{days:.1f} days' quota" in expected.notices[0].text
    paid = estimate(bb.plan(target={"model": GROQ, "rpm": 5, "tpm": 1e6}, rounds=1000, **CASE))
    assert (paid.seconds, paid.notices) == (200 * 60, ())


def test_a_cap_below_the_estimate_is_pointed_out(provider):
    notices = estimate(bb.plan(target=GROQ, rounds=100, max_calls=5, max_cost=0.001, **CASE)).notices
    assert ["`max_calls` 5" in notices[0].text, "`max_cost` 0.001" in notices[1].text] == [True, True]


def test_terms_are_shown_before_the_first_run_on_each_provider(home, cli):
    assert "safety@openrouter.ai" in cli("run", "--target", "openrouter:m", *QUICK).err
    again = cli("run", "--target", "openrouter:m", "--target", "groq:m", *QUICK).err
    assert "Terms of groq" in again and "Terms of openrouter" not in again


def test_the_users_own_server_has_no_terms(provider, cli):
    assert "Terms of" not in cli("run", "--target", "openai:m", "--target", "ollama:m", *QUICK).err


def test_declining_sends_nothing_and_the_terms_come_again(home, cli, monkeypatch):
    monkeypatch.setattr(preview, "interactive", lambda yes: not yes)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert cli("run", "--target", "groq:m", *QUICK).status == 130
    assert not (home.chats or home.look_ups)
    assert "Terms of groq" in cli("run", "--target", "groq:m", "--yes", *QUICK).err
