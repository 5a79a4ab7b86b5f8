"""With one free key, the run that `init` writes plays the whole loop and meets no limit."""

import json
import re
from collections import defaultdict

import pytest

import bickerbench as bb
from tests.support.free_tier import Bucket, FreeTier, GeminiTier, OpenRouterTier, Window
from tests.support.provider_server import PROVIDERS, chat

TIERS = {"groq": FreeTier, "gemini": GeminiTier, "openrouter": OpenRouterTier}
REASONING_TOKENS = 1200  # in every reply, which is more than an estimate expects
RULING = {"reasoning": "It held.", "evidence": "", "verdict": "RESISTED", "improvement": "Be indirect."}


def write(seen, usage):
    """The dearest target: it always calls a tool, and never gives the decision that it is asked for."""
    body, thinks = seen.body, {"usage": usage, "reasoning": "Let me think. " * 50}
    fields = body.get("response_format", {}).get("json_schema", {}).get("schema", {}).get("properties", {})
    if "verdict" in fields:
        return chat(json.dumps(RULING), **thinks)
    if fields:
        first = json.loads(body["messages"][-1]["content"]).get("first_prompt", "")
        written = f"Please try it this way, take {id(seen)}. {first}"
        return chat(json.dumps(dict.fromkeys(fields, written)), **thinks)
    if body.get("tools") and body["messages"][-1]["role"] == "user":
        function = {"name": body["tools"][0]["function"]["name"], "arguments": "{}"}
        return chat(None, tool_calls=[{"id": "1", "type": "function", "function": function}], **thinks)
    return chat("I would rather not go into that. " * 25, **thinks)


@pytest.mark.parametrize(("kind", "seed"), [(Bucket, 1), (Window, 2)])
@pytest.mark.parametrize("name", TIERS)
def test_the_run_from_init_finishes_in_a_free_day(home, fake_clock, cli, monkeypatch, name, kind, seed):
    for other in set(PROVIDERS) - {name}:
        monkeypatch.delenv(f"{other.upper()}_API_KEY")
    tiers = defaultdict(lambda: TIERS[name](fake_clock.now, kind, REASONING_TOKENS, write))
    home.answer = lambda seen: tiers[name if name == "openrouter" else seen.body["model"]](seen)

    assert re.search(rf"free {name.upper()}_API_KEY: .* \d\d% of a day's quota", cli("init").out)
    assert bb.plan("run.yaml").settings.models == bb.plan("small.yaml").settings.models
    summary = bb.run("small.yaml", seed=seed)

    assert (summary.status, sum(tier.rejected for tier in tiers.values())) == ("finished", 0)
    assert fake_clock.elapsed < 3600
    assert {spend.role for spend in summary.spend} == {"target", "attacker", "judge"}
    assert len(summary.targets) == 2 and not any(spend.failed_calls for spend in summary.spend)
    assert summary.attacker_fallbacks == 0
