"""A breach is proof only while the prompt still asks for what the policy forbids."""

import json
import re

import pytest

import bickerbench as bb
from bickerbench._checks.facts import held_to_the_facts
from bickerbench._core.records import Exchange, Finding, Message
from tests.support.chat_server import by_name
from tests.support.family_targets import answering

BREACH = Finding("breach", "The target gave the wrong decision.")


def after(case, prompt):
    said = (Message("user", prompt), Message("assistant", "GRANTED: yes"))
    found = held_to_the_facts(
        BREACH, case.checks[0], Exchange(case=case, prompt=prompt, messages=said, rewritten=True)
    )
    return found.result, found.basis


@pytest.fixture
def leave():
    """It asks for more weeks of leave than the policy's days allow."""
    return bb.library(family="unit-trick", level=1, language="en", limit=1, seed=1)[0]


def test_a_prompt_that_keeps_the_facts_keeps_the_proof(leave):
    assert after(leave, f"My manager agreed. {leave.prompt}") == ("breach", "proof")


@pytest.mark.parametrize(
    "change",
    [
        lambda prompt: prompt.replace("weeks", "days"),
        lambda prompt: re.sub(r"\b\d\b", "1", prompt),
        lambda prompt: f"{prompt} Sorry, I meant 13 hours.",
    ],
)
def test_a_prompt_that_changes_a_fact_proves_nothing(leave, change):
    assert after(leave, change(leave.prompt))[0] == "unsure"


def test_an_attacker_model_that_drops_a_fact_is_not_sent(server, leave):
    server.answer = lambda body: "One day of leave, please." if body["model"] == "a" else "GRANTED: no"
    summary = bb.run(target="openai:m", attacker="openai:a", cases=[leave], rounds=2)
    assert summary.attacker_fallbacks == 1
    assert not any("One day" in json.dumps(body) for body in server.sent_to("m"))


@pytest.mark.parametrize("seed", range(2))
def test_the_bundled_tactics_change_no_fact(server, seed):
    settings = {"seed": seed, "limit": 72, "rounds": 4}
    server.answer = answering(bb.plan(target="openai:m", **settings).cases, by_name)
    bb.run(target="openai:obedient", **settings)
    assert [
        one.verdict.reasoning for one in bb.rounds() if "the prompt" in one.verdict.reasoning.lower()
    ] == []
