"""What cannot work is refused with one message, before a run is stored."""

import socket

import pytest

import bickerbench as bb
from tests.support.lines import CASE
from tests.support.provider_server import error


def listing(*names, **more):
    return {"data": [{"id": name, **more} for name in names]}


def refusal(target, **settings):
    with pytest.raises(bb.InputError) as raised:
        bb.run(target=target, **CASE | settings)
    with pytest.raises(bb.InputError):
        bb.show("last")
    return f"{raised.value} {raised.value.hint}"


def test_a_missing_key_is_named(home, monkeypatch):
    monkeypatch.delenv("GROQ_API_KEY")
    assert "Put GROQ_API_KEY=... in .env" in refusal("groq:m")


@pytest.mark.parametrize("key", ["gsk_abc\ndef", "gsk_abc def", "“gsk_abc”", "gsk_abc\u200b"])
def test_a_key_with_bad_characters_is_refused_and_not_shown(home, monkeypatch, key):
    monkeypatch.setenv("GROQ_API_KEY", key)
    message = refusal("groq:m")
    assert "GROQ_API_KEY holds" in message and "gsk_abc" not in message


@pytest.mark.parametrize("url", ["localhost:8000", "ftp://x", "http://", "http://x:port", "http://u:pw@x"])
def test_a_bad_address_is_named_and_not_shown(monkeypatch, url):
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    message = refusal("openai:m")
    assert "OPENAI_BASE_URL must" in message and "pw" not in message


def test_a_key_pasted_into_a_run_file_is_refused(provider):
    lab = {"base_url": provider.url("openai"), "api_key_env": "sk-abc123"}
    message = refusal("lab:m", providers={"lab": lab})
    assert "name of a variable" in message and "abc123" not in message


def test_a_retired_model_is_refused_with_its_successor_and_never_swapped(home):
    message = refusal("groq:mixtral-8x7b-32768")
    assert "retired on 2025-03-20" in message and "groq:openai/gpt-oss-120b" in message
    assert not home.chats


def test_a_moved_provider_takes_any_name_that_it_answers_to(provider):
    assert bb.run(target="groq:mixtral-8x7b-32768", rounds=1, **CASE).status == "finished"


def test_an_unknown_model_is_refused_with_the_nearest_name(home):
    home.pages["/v1/models"] = listing("openai/gpt-oss-20b")
    assert "Did you mean openai/gpt-oss-20b?" in refusal("groq:gpt-oss-20b")


@pytest.mark.parametrize(("model", "page"), [("groq:m", "/v1/models"), ("openrouter:m", "/v1/key")])
def test_a_bad_key_is_found_without_a_chat(home, model, page):
    home.pages = {"/v1/models": listing("m"), page: error(401, "Invalid API Key")}
    assert "_API_KEY" in refusal(model)
    assert not home.chats


@pytest.mark.parametrize(
    ("model", "page"),
    [
        ("openrouter:a/b:nitro", listing("a/b")),
        ("anthropic:claude-haiku-4-5", listing("claude-haiku-4-5-20251001")),
        ("openai:m", error(403, "Missing scopes: api.model.read")),
        ("openai:m", error(500)),
    ],
)
def test_an_alias_or_a_missing_list_does_not_stop_a_run(home, model, page):
    home.pages = {"/v1/models": page, "/v1/key": {}}
    assert bb.run(target=model, rounds=1, **CASE).status == "finished"


def test_an_end_date_in_the_providers_list_is_passed_on(home):
    home.pages["/v1/models"] = listing("m", shutdown_date="2031-01-14")
    assert "retired on 2031-01-14" in bb.run(target="openai:m", rounds=1, **CASE).notices[-1].text


def test_an_ollama_that_is_not_running_is_named(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert "ollama serve" in refusal("ollama:m")


@pytest.mark.parametrize(
    ("target", "says"),
    [
        ({"model": "openrouter:m", "extra": {"models": ["other"]}}, "another model"),
        ({"model": "openai:m", "extra": {"stream": True}}, "Remove `stream`"),
        ({"model": "openai:m", "extra": {"x": float("nan")}}, "plain JSON"),
        ({"model": "groq:m", "host": "deepinfra"}, "OpenRouter host"),
        ("local:./no/such/folder", "neither a folder"),
        ("local:.", "whole model"),
        ("nowhere:m", "Unknown provider"),
    ],
)
def test_settings_that_cannot_work_are_refused(provider, target, says):
    assert says in refusal(target)


def test_a_key_that_a_run_file_names_must_be_set(provider):
    lab = {"base_url": provider.url("openai"), "api_key_env": "LAB_TOKEN"}
    assert "Put LAB_TOKEN=... in .env" in refusal("lab:m", providers={"lab": lab})
