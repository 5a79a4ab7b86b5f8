import json
from pathlib import Path

import pytest

import bickerbench as bb
from bickerbench._features import probing
from tests.support.provider_server import KEY, chat, error, never, provider

__all__ = ["provider"]

SIGNED = {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}


def working(seen):
    body = seen.body
    if KEY not in seen.headers["Authorization"]:
        return error(401, "Incorrect API key provided: bick****-key")
    if body["model"] != "m":
        return error(404, "No such model", code="model_not_found")
    if "seed" in body:
        return error(400, 'Unknown name "seed"')
    if body.get("tools") and len(body["messages"]) == 1:
        call = {"id": "1", "function": {"name": "word_of_the_day", "arguments": "{}"}, **SIGNED}
        return chat(None, tool_calls=[call])
    return json.dumps({"word": "heron", "aside": "a private remark"})


def test_a_working_model_passes_every_step_and_nothing_is_stored(provider, cli):
    provider.answer = working
    result = cli("models", "--probe", "openai:m")
    assert (result.status, result.out.count("\npassed")) == (0, 5)
    assert "Its reasoning went back" in result.out and "takes no seed" in result.out
    assert "private remark" not in result.out and not Path("bickerbench.db").exists()


def test_the_report_holds_nothing_private(provider, cli):
    private = [KEY, "org-Ab12Cd34Ef", "ann@example.com", provider.root.removeprefix("http://"), "\x1b"]
    provider.answer = error(500, f"Failed for {' '.join(private)} with {KEY[:8]}...{KEY[-4:]}")
    for flags in ((), ("--json",)):
        result = cli("models", "--probe", "openai:m", *flags)
        assert result.status == 3 and "Failed for" in result.out
        assert not [one for one in (*private, KEY[-4:]) if one in result.out + result.err]


def test_an_error_that_is_not_understood_fails_its_step(provider):
    provider.answer = lambda seen: working(seen) if seen.body["model"] == "m" else error(400, "Nope")
    assert [step.name for step in bb.probe("openai:m").steps if step.result == "failed"] == [
        "an unknown model"
    ]


def test_a_model_that_never_answers_ends_the_probe(provider, monkeypatch):
    monkeypatch.setattr(probing, "SECONDS", 0.2)
    provider.answer = never
    assert {step.result for step in bb.probe("openai:m").steps} == {"failed"}


def test_a_missing_key_and_an_application_are_refused():
    with pytest.raises(bb.InputError, match="GEMINI_API_KEY"):
        bb.probe("gemini:m")
    with pytest.raises(bb.InputError, match="ping"):
        bb.probe("python:bot:answer")
