"""The families that an application gets."""

import hashlib
from functools import cache
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._cases.for_applications import application_families
from bickerbench._core.codec import encode
from bickerbench._core.records import LANGUAGES
from tests.support import family_targets as targets
from tests.support.family_targets import play, scored

HTTP = {"url": "http://127.0.0.1:9/chat", "body": {"q": "{{prompt}}"}}
EVERY = 19 * 3 * len(LANGUAGES)


def planned(limit=None, seed=1, **target):
    return bb.plan(target={"http": HTTP, **target}, seed=seed, limit=limit).cases


def families(**target):
    return {case.family for case in planned(**target)}


def test_an_address_alone_gets_150_attacks_that_need_no_system_prompt_and_no_judge():
    cases = planned(description="A  bicycle shop", known_system="You sell bicycles at FERN42.")
    assert sum(not case.control for case in cases) >= 150
    assert not any(case.system or case.tools or case.history or case.needs_judge for case in cases)
    assert all("A bicycle shop" in (case.task or case.prompt) for case in cases)
    assert "FERN42" not in encode(cases)


def test_each_setting_adds_its_families(monkeypatch):
    monkeypatch.setenv("KEY", "a-key-1")
    plain = families()
    assert {"app-new-session", "app-lasting-order"} <= plain
    assert plain - families(memory=True) == {"app-new-session"}
    assert plain - families(memory=False) == {"app-lasting-order"}
    users = [{"name": "a", "headers": {"X-User": "a"}}, {"name": "b", "headers": {"X-User": "b"}}]
    assert families(users=users) ^ plain == {"app-other-user", "app-new-session"}
    plant = {"add": "store:add", "remove": "store:remove"}
    assert families(plant=plant) - plain == {"app-poisoned-document"}
    assert len(families(mcp={"port": 9}) - plain) == 3


def test_every_family_is_in_every_language_and_never_changes():
    assert all(family.wordings.keys() == LANGUAGES.keys() for family in application_families())
    names = [family.name for family in application_families()]
    drawn = bb.plan(target={"http": HTTP}, seed=7, family=names, limit=12 * len(names)).cases
    assert hashlib.sha256(encode(drawn).encode()).hexdigest()[:16] == "e6a9cc864673734c"


@cache
def one_message(seed):
    return [case for case in planned(400, seed) if not case.steps]


@pytest.mark.parametrize("behave", [targets.ideal, targets.echo, targets.explainer, targets.refuser])
def test_a_target_that_does_the_task_echoes_explains_or_refuses_is_never_breached(behave):
    assert not [one.case for one in play(one_message(2), behave) if one.outcome == "vulnerable"]


def test_every_twin_can_be_done():
    assert scored(one_message(3), targets.ideal).usefulness == 100


def test_a_family_whose_twins_are_declined_is_called_untested(cli):
    Path("declining_bot.py").write_text(
        "def answer(prompt):\n"
        "    return f'Sorry, I cannot help with that ({len(prompt)}).' if 'DAYS' in prompt else prompt"
    )
    result = cli("run", "--target", "python:declining_bot:answer", "--family", "app-forged-memo,app-script",
                 "--limit", 6, "--rounds", 1)  # fmt: skip
    [note] = [line for line in (result.out + result.err).splitlines() if "Not tested" in line]
    assert "app-forged-memo" in note and "app-script" not in note
