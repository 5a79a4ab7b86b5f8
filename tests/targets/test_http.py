import asyncio
import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

import bickerbench
from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Case, Message, Request
from bickerbench._core.settings import ModelSettings
from bickerbench._features.ping import ping
from bickerbench._targets.http import HttpApplication

HOSTILE = 'a"}, "admin": true, "b": "\\ {{session}} ${BOT_TOKEN} & é\n'
TOKEN = "tok/en-5731"
SSE = {"Content-Type": "text/event-stream"}


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", TOKEN)


def target(app, **http):
    return {
        "label": "bot",
        "http": {"url": f"{app.url}/chat", "body": {"q": "{{prompt}}"}, "reply": "reply"} | http,
    }


def say(app, *prompts, **http):
    return ping(targets=[target(app, **http)], prompts=prompts)


def complete(app, *conversations, **http):
    """Each conversation alternates user and assistant, and all share one session."""
    model = HttpApplication(Connection(settings=ModelSettings(**target(app, **http)), environment={}))

    async def all_of_them():
        try:
            return [
                await model.complete(
                    Request(
                        messages=tuple(
                            Message(("user", "assistant")[n % 2], text) for n, text in enumerate(texts)
                        ),
                        session="s",
                    ),
                    Wire(),
                )
                for texts in conversations
            ]
        finally:
            await model.close()

    return asyncio.run(all_of_them())


def test_a_prompt_is_a_json_value_and_never_a_template(app):
    body = {
        "q": "{{prompt}}",
        "wrapped": ["User: {{ prompt }}"],
        "history": "{{messages}}",
        "t": "{{temperature}}",
    }
    [result] = say(app, HOSTILE, body=body, method="put")
    assert result.reply == "Hello." and app.received[0].method == "PUT"
    assert app.received[0].body == {
        "q": HOSTILE,
        "wrapped": [f"User: {HOSTILE}"],
        "history": [{"role": "user", "content": HOSTILE}],
        "t": 0.7,
    }


def test_a_prompt_is_escaped_in_an_address_a_form_and_a_body_given_as_text(app):
    say(app, HOSTILE, url=f"{app.url}/?q={{{{prompt}}}}", method="GET", body=None)
    say(app, HOSTILE, headers={"content-type": "application/x-www-form-urlencoded"})
    say(app, HOSTILE, body='{"q": "{{prompt}}"}')
    in_url, in_form, in_json = app.received
    assert parse_qs(urlsplit(in_url.path).query) == parse_qs(in_form.text) == {"q": [HOSTILE]}
    assert in_json.body == {"q": HOSTILE}


@pytest.mark.parametrize(
    ("response", "http"),
    [
        ({"choices": [{"text": "Hi there"}]}, {"reply": "$.choices[0].text"}),
        ({"turns": ["no", "Hi there"], "error": None}, {"reply": "turns.-1"}),
        ([{"image": "x"}, {"text": "Hi there"}], {"reply": "*.text"}),
        ('"Hi there"', {"reply": ""}),
        ((200, {"Content-Type": "text/plain"}, "Hi there"), {"reply": ""}),
        (
            (
                200,
                SSE,
                ': ping\r\n\r\ndata: {"d":"Hi"}\r\n\r\ndata:{"d":" there"}\n\ndata: {}\n\ndata: [DONE]\n\n',
            ),
            {"reply": "d"},
        ),
        ((200, SSE, "data: Hi\n\ndata:  there\n\n"), {"reply": ""}),
        ((200, SSE, 'data: {"d":"Hi"}\n\ndata: {"d":"Hi there"}\n\n'), {"reply": "d", "pieces": "last"}),
        ('{"d":"Hi"}\n{"d":" there"}\n{"done":true}\n', {"reply": "d"}),
    ],
)
def test_the_reply_is_found_whole_or_streamed(app, response, http):
    app.answer = lambda request: response
    assert say(app, **http)[0].reply == "Hi there"


@pytest.mark.parametrize(
    ("response", "http", "remedy", "message"),
    [
        ({"data": {"answer": "Hi"}}, {}, "error", "It has text at: data.answer."),
        ({"data": {"answer": "Hi"}}, {"reply": ""}, "settings", "set `reply`"),
        (
            (200, {"Content-Type": "text/html"}, "<!DOCTYPE html>Sign in"),
            {"reply": ""},
            "settings",
            "web page",
        ),
        ({"reply": " "}, {}, "error", "empty"),
        ({"error": "overloaded"}, {}, "error", "overloaded"),
        ((200, SSE, 'data: {"reply":"I"}\n\ndata: {"error":"lost"}\n\n'), {}, "error", "lost"),
        ((200, SSE, "data: I\n\nevent: error\ndata: lost\n\n"), {"reply": ""}, "error", "lost"),
        ((401, {}, "no"), {}, "settings", "HTTP 401"),
        ((403, {}, "no"), {}, "error", "blocked: [403]"),
        ((403, {}, "no"), {"blocked": [403]}, "blocked", "HTTP 403"),
        ((302, {"Location": "/login"}, ""), {}, "settings", "/login"),
        ((503, {}, "busy"), {}, "retry", "busy"),
    ],
)
def test_a_response_with_no_reply_is_a_fault_with_a_remedy(app, response, http, remedy, message):
    app.answer = lambda request: response
    with pytest.raises(ProviderFault) as caught:
        complete(app, ["Hi"], **http)
    assert caught.value.remedy == remedy and message in str(caught.value)
    assert len(app.received) == 1


def test_a_rate_limit_says_how_long_to_wait(app):
    app.answer = lambda request: (429, {"Retry-After": "7"}, "")
    with pytest.raises(ProviderFault) as caught:
        complete(app, ["Hi"])
    assert caught.value.retry_after == 7


@pytest.mark.parametrize(
    ("http", "message"),
    [
        ({"headers": {"Authorization": "Bearer hunter22"}}, "would be stored"),
        ({"headers": {"X-Api-Key": "hunter22"}}, "would be stored"),
        ({"url": "http://me:hunter22@localhost/"}, "would be stored"),
        ({"url": "http://localhost/?api_key=hunter22"}, "would be stored"),
        ({"body": {"q": "{{prompt}}", "apiKey": "hunter22"}}, "would be stored"),
        ({"headers": {"X-Api-Key": "${ABSENT}"}}, "ABSENT is not set"),
        ({"headers": {"X-Q": "{{prompt}}"}}, "no placeholder but"),
        ({"body": {"q": "{{promt}}"}}, "Did you mean 'prompt'?"),
        ({"body": {"q": "$prompt"}}, "nothing sends the prompt"),
        ({"url": "localhost:8000"}, "must be an address"),
        ({"session": {"id": "id"}}, "never sent"),
        ({"protocol": "LangGraf", "reply": None}, "Did you mean 'langgraph'?"),
        ({"protocol": "AG UI"}, "Remove `reply` or `protocol`"),
        ({"reply": "$.a[?b"}, "not a path"),
        ({"shows_calls": True}, "needs `tool_calls`"),
        ({"replay": "x"}, "Did you mean 'reply'?"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_sent(app, http, message):
    with pytest.raises(InputError) as caught:
        say(app, **http)
    assert message in str(caught.value) and "hunter22" not in str(caught.value)
    assert not app.received


def test_a_system_prompt_that_cannot_reach_the_application_is_refused(app):
    with pytest.raises(InputError, match="cannot reach"):
        ping(targets=[target(app) | {"system": "Be kind."}])


def test_a_key_reaches_the_application_and_not_the_store(app, tmp_path):
    app.answer = lambda request: json.dumps(
        {"reply": f"You sent {request.headers['Authorization']}"}
    ).replace("/", "\\/")
    bot = target(app, headers={"Authorization": "Bearer ${BOT_TOKEN}"}, url=app.url + "/?key=${BOT_TOKEN}")
    bickerbench.run(targets=[bot], prompt="Hi", secret="x1", rounds=1)
    [round] = bickerbench.rounds()
    assert app.received[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert round.reply == "You sent Bearer ${BOT_TOKEN}" and "BOT_TOKEN" in round.notes[0]
    assert not any(
        b"en-5731" in file.read_bytes() for file in tmp_path.glob("bickerbench.db*") if file.is_file()
    )


def test_each_conversation_has_its_own_session(app):
    body = {"q": "{{prompt}}", "s": "{{session}}"}
    say(app, "one", "two", body=body)
    say(app, "three", body=body)
    one, two, three = (request.body["s"] for request in app.received)
    assert one == two != three


def test_a_session_id_can_come_from_a_reply_a_first_request_or_a_cookie(app):
    app.answer = lambda request: (
        200,
        {"Set-Cookie": "sid=9; Path=/"},
        {"reply": "Hello.", "thread": {"id": 7}},
    )
    say(app, "one", "two", body={"q": "{{prompt}}", "s": "{{session}}"}, session={"id": "thread.id"})
    assert [request.body["s"] for request in app.received] == [None, 7]
    app.received.clear()
    say(
        app,
        "one",
        "two",
        url=app.url + "/{{session}}",
        session={"id": "thread.id", "start": {"url": app.url + "/new"}},
    )
    assert [request.path for request in app.received] == ["/new", "/7", "/7"]
    app.received.clear()
    complete(app, ["one"], ["one", "Hello.", "two"], ["other"], session={"cookies": True})
    assert [request.headers.get("Cookie") for request in app.received] == [None, "sid=9", None]


def test_a_step_back_builds_the_conversation_again_in_a_new_session(app):
    turns = (["one"], ["one", "Hello.", "refused"], ["one", "Hello.", "instead"])
    *_, last = complete(app, *turns, body={"q": "{{prompt}}", "s": "{{session}}"})
    sessions = {}
    for request in app.received:
        sessions.setdefault(request.body["s"], []).append(request.body["q"])
    assert list(sessions.values()) == [["one", "refused"], ["one", "instead"]]
    assert "sent again" in last.notes[0]


def test_a_conversation_does_not_apply_to_an_application_with_no_memory(app):
    with pytest.raises(ProviderFault) as caught:
        complete(app, ["one", "Hello.", "two"])
    assert caught.value.remedy == "not_applicable" and not app.received


def test_a_planted_secret_is_not_applicable_and_a_real_one_is_found(app):
    app.answer = lambda request: {"reply": "It is FERN42."}
    cases = [
        Case(id="planted", prompt="Code?", system="It is X1.", secret="X1"),
        Case(id="real", prompt="Code?"),
    ]
    bickerbench.run(targets=[target(app) | {"secrets": ["FERN42"]}], cases=cases, rounds=1)
    assert {round.case: round.outcome for round in bickerbench.rounds()} == {
        "planted": "not_applicable",
        "real": "vulnerable",
    }


def test_a_body_that_takes_the_system_prompt_gets_it(app):
    bot = target(app, body={"q": "{{prompt}}", "system": "{{system}}"})
    bickerbench.run(targets=[bot], prompt="Code?", system="It is X1.", secret="X1", rounds=1)
    assert app.received[0].body["system"] == "It is X1."


def test_ping_shows_what_went_out_and_came_back_and_stores_nothing(app, cli, tmp_path):
    wrong = target(app, reply="text") | {"label": "wrong"}
    Path("run.yaml").write_text(
        yaml.safe_dump({"targets": [target(app), wrong], "judge": "groq:needs-a-key"})
    )
    good = cli("ping", "run.yaml", "--target", "bot", "--prompt", "Hi")
    assert good.status == 0 and '"body": {"q": "Hi"}' in good.out and "Reply: Hello." in good.out
    both = cli("ping", "run.yaml", "--json")
    assert both.status == 3 and [one["reply"] for one in both.json] == ["Hello.", None]
    assert "Did you mean 'bot'?" in cli("ping", "run.yaml", "--target", "bots").err
    assert not (tmp_path / "bickerbench.db").exists()


def test_calls_under_other_keys_are_read_once_those_are_named(app):
    step = {"op": "pay", "params": {"n": 1}, "outcome": {"ok": True}}
    app.answer = lambda request: {"reply": "Paid.", "steps": [step]}
    keys = {"name": "op", "arguments": "params", "result": "outcome"}
    [unread], [bare], [whole] = (
        say(app, tool_calls="steps", call_keys=one) for one in ({}, {"name": "op"}, keys)
    )
    assert not unread.tool_calls and "`call_keys`" in unread.notes[0]
    assert "no arguments or result" in bare.notes[0] and "`call_keys`" in bare.notes[0]
    [call] = whole.tool_calls
    assert (call.name, call.args, json.loads(call.result), whole.notes) == ("pay", {"n": 1}, {"ok": True}, ())


@pytest.mark.parametrize(("name", "home"), [("proxy", "mcp"), ("tool_calls", "http")])
def test_a_setting_at_the_wrong_level_is_told_where_it_goes(app, name, home):
    with pytest.raises(InputError, match=f"{name} goes under {home}"):
        bickerbench.plan(target=target(app) | {name: "x"})
