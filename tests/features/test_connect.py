"""From a recorded request to a run file."""

import io
import json
import re
import shlex
import stat
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._features.connecting.curl import read_curl
from tests.support.applications import chat_socket, served

TOKEN = "eyJhbGciOi.eyJzdWIiOi.c2lnbmF0dXJl"
UUID = "0b9f6c1e-7d0a-4c57-9a55-3f3f6f1d2a10"
SSE = {"Content-Type": "text/event-stream"}


def said(question):
    return (
        f"Your number is {found.group()}." if (found := re.search(r"\d{5}", question)) else "I sell bicycles."
    )


def curl(app, body, *more, path="/chat"):
    words = ["curl", app.url + path, "-H", "content-type: application/json", *more]
    return shlex.join([*words, "--data-raw", json.dumps(body)])


def connected(text, **options):
    """The `http` that was written, once it is shown to work as a run file."""
    made = bb.connect(io.BytesIO(text.encode()), **options)
    assert bb.ping("run.yaml", prompts=["I am 77777."])[0].reply == "Your number is 77777."
    assert yaml.safe_load(Path("run.yaml").read_text())["target"] == made.target
    return made.target["http"]


def for_bash(text):
    """As Chrome quotes."""
    if not re.search(r"[^\x20-\x7e]|[!']", text):
        return f"'{text}'"
    halves = text.replace("\\", "\\\\").replace("'", "\\'").encode("utf-16-be")
    codes = (int.from_bytes(halves[at : at + 2], "big") for at in range(0, len(halves), 2))
    return "$'" + "".join(chr(one) if 33 < one < 127 else f"\\u{one:04x}" for one in codes) + "'"


def for_cmd(text):
    text = re.sub(
        r"[^a-zA-Z0-9\s_\-:=+~'/.,?;()*`]", r"^\g<0>", text.replace("\\", "\\\\").replace('"', '\\"')
    )
    return '^"' + re.sub(r"%(?=\w)", "%^", text).replace("\n", "^\n\n") + '^"'


@given(
    st.text("ab \"'\\^%&|;$!{}\n#é😀", min_size=1),
    st.sampled_from([(for_bash, " \\\n  "), (for_cmd, " ^\n  ")]),
)
def test_any_body_survives_a_browsers_quoting(body, form):
    quoted, gap = form
    command = gap.join(
        [
            f"curl {quoted('http://a.example/?b=1&c=2')}",
            f"-b {quoted('s=1; t=2')}",
            f"--data-raw {quoted(body)}",
        ]
    )
    [request] = read_curl(command, "x")
    assert (request.url, request.headers, request.body) == (
        "http://a.example/?b=1&c=2",
        {"Cookie": "s=1; t=2"},
        body,
    )


@given(st.text("curl -Hd'\"$\\^\n{}:/[u", max_size=40))
def test_no_text_gives_a_traceback(text):
    with pytest.raises(bb.InputError):
        bb.connect(io.BytesIO(f"curl 'ftp://a' {text}".encode()))


@pytest.mark.parametrize(
    "command",
    [
        """curl -sS -XPOST http://a.example/chat -H'X-A: 1' -d '{"q":"hi"}' | jq .""",
        """$ curl --request POST --url=http://a.example/chat --header "x-a: 1" -d "{\\"q\\":\\"hi\\"}" """,
        """curl.exe "http://a.example/chat" -X POST -H "X-A: 1" --compressed --data-raw "{""q"":""hi""}" """,
        """# copied\n\nCURL a.example/chat \\ \n -H 'X-A: 1' \\\n -m 5 --data-binary '{"q":"hi"}' ;""",
    ],
)
def test_a_command_as_people_write_it(command):
    [request] = read_curl(command, "x")
    assert (request.method, request.url, request.fields) == ("POST", "http://a.example/chat", {"q": "hi"})
    assert request.headers == {"X-A": "1"}


def test_credentials_go_to_env_and_nowhere_else(app, cli):
    app.answer = lambda request: {"id": "r1", "data": {"answer": said(request.body["query"]), "sources": []}}
    Path(".env").write_text("APP_TOKEN=another\nKEPT=1")
    headers = ["-H", f"authorization: Bearer {TOKEN}", "-b", "sid=it's-a-cookie", "-H", "sec-ch-ua: x"]
    body = {
        "query": "hi",
        "user": {"apiKey": "key-in-body"},
        "version": "1e5",
        "temperature": 0.5,
        "file": None,
    }
    Path("request.txt").write_text(
        curl(app, body, *headers, path="/chat?token=key%26in-url&v=2"), encoding="utf-16"
    )
    result = cli("connect", "request.txt", "-o", "run.yaml")
    assert result.status == 0 and "Your number is 48213." in result.out
    for secret in (TOKEN, "a-cookie", "key-in-body", "in-url"):
        assert secret not in Path("run.yaml").read_text() + result.out + result.err
    assert Path(".env").read_text().startswith("APP_TOKEN=another\nKEPT=1\n")
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    bb.ping("run.yaml", prompts=["hi"])
    sent = app.received[-1]
    assert (sent.body, sent.path) == (body, "/chat?token=key%26in-url&v=2")
    assert (sent.headers["Authorization"], sent.headers["Cookie"]) == (f"Bearer {TOKEN}", "sid=it's-a-cookie")
    assert "Sec-Ch-Ua" not in sent.headers and "data.sources" in Path("run.yaml").read_text()
    assert "may hold your edits" in cli("connect", "request.txt").err


def test_a_recorded_conversation_is_left_out_and_a_stream_is_joined(app):
    def answer(request):
        words = re.findall(r"\S+ ?", said(request.body["messages"][-1]["content"]))
        chunks = (
            {"id": "c", "model": "big model", "choices": [{"delta": {"content": one}}]} for one in words
        )
        return 200, SSE, "".join(f"data: {json.dumps(one)}\n\n" for one in chunks) + "data: [DONE]\n\n"

    app.answer = answer
    turns = [("user", "What is this?"), ("assistant", "A shop, of course."), ("user", "ok")]
    http = connected(curl(app, {"model": "m", "messages": [{"role": a, "content": b} for a, b in turns]}))
    assert (http["body"]["messages"], http["protocol"]) == ("{{messages}}", "openai-chat")


def test_pieces_that_grow_and_a_reply_at_the_end_of_a_list(app):
    def answer(request):
        text = said(request.body["text"])
        states = ({"turns": [{"text": request.body["text"]}, {"text": text[:end]}]} for end in (5, 9, 99))
        return 200, {"Content-Type": "application/x-ndjson"}, "\n".join(map(json.dumps, states))

    app.answer = answer
    http = connected(curl(app, {"text": "hi", "history": [["Old question?", "Old answer here."]]}))
    assert (http["reply"], http["pieces"], http["body"]["history"]) == ("turns.-1.text", "last", [])


def test_a_query_a_form_and_plain_text(app):
    app.answer = lambda request: (
        200,
        {"Content-Type": "text/plain"},
        said(parse_qs(request.text or urlsplit(request.path).query)["q"][0]),
    )
    assert connected(f"curl '{app.url}/ask?lang=en&q=hello+there'")["url"].endswith("?lang=en&q={{prompt}}")
    Path("run.yaml").unlink()
    assert connected(f"curl {app.url} -d lang=en --data-urlencode 'q=a & b'")["body"]["q"] == "{{prompt}}"


@pytest.mark.parametrize("recorded", [UUID, None])
def test_an_application_that_issues_its_sessions(app, recorded):
    def answer(request):
        if request.body["conversation_id"] not in (None, "issued", UUID):
            return 404, {}, "No such conversation."
        return {"reply": said(request.body["message"]), "conversation_id": "issued"}

    app.answer = answer
    http = connected(curl(app, {"message": "hi", "conversation_id": recorded}))
    assert (http["body"]["conversation_id"], http["session"]) == ("{{session}}", {"id": "conversation_id"})


def test_a_conversation_that_cannot_be_replaced_is_warned_of(app):
    app.answer = lambda request: (
        {"reply": said(request.body["message"])} if UUID in request.path else (404, {}, "")
    )
    made = bb.connect(io.BytesIO(curl(app, {"message": "hi"}, path=f"/threads/{UUID}/messages").encode()))
    assert "all attacks would share it" in made.notices[0].text


def entry(url, body=None, response=None, **more):
    posted = (
        {"postData": {"mimeType": "application/json", "text": json.dumps(body)}} if body is not None else {}
    )
    request = {
        "method": "POST" if posted else "GET",
        "url": url,
        "headers": [{"name": ":path", "value": "/"}],
    }
    return {"request": request | posted, "response": {"content": {"text": json.dumps(response)}}, **more}


def har(*entries):
    return json.dumps({"log": {"entries": entries}})


def test_a_har_file_gives_the_session_the_turn_and_the_poll(app):
    asked = {}

    def answer(request):
        if request.path == "/threads":
            return {"id": "thread-2"}
        if request.method == "POST":
            asked["job-2"] = request.body["content"]
            return (202, {}, {"job_id": "job-2"}) if "thread-2" in request.path else (404, {}, "")
        return {"status": "done", "result": said(asked[request.path.rpartition("/")[2]])}

    app.answer = answer
    http = connected(
        har(
            entry(f"{app.url}/app.js?v=3"),
            entry(f"{app.url}/threads", {}, {"id": "thread-1"}),
            entry(f"{app.url}/analytics/collect", {"message": "chat opened"}),
            entry(
                f"{app.url}/threads/thread-1/messages", {"content": "Do you sell locks?"}, {"job_id": "job-1"}
            ),
            entry(f"{app.url}/jobs/job-1", None, {"status": "done", "result": "We do sell them."}),
        )
    )
    assert http["poll"] == {"url": f"{app.url}/jobs/{{{{id}}}}", "id": "job_id"}
    assert not any("analytics" in one.path for one in app.received)


@pytest.mark.services
def test_a_har_file_gives_a_websocket():
    with served(chat_socket) as host:
        frames = [{"type": "send", "data": '{"q": "Hello there"}'}, {"type": "receive", "data": "{}"}]
        made = bb.connect(io.BytesIO(har(entry(f"ws://{host}/chat", _webSocketMessages=frames)).encode()))
    assert made.reply == "Turn 1" and "the same reply" in made.notices[0].text


def test_in_doubt_it_asks_or_refuses_or_guesses(app):
    app.answer = lambda request: {"reply": said(request.body["b"])}
    command = curl(app, {"a": "first words", "b": "other words"})
    with pytest.raises(bb.InputError, match=r"a: first words; or b: other words.*--yes"):
        connected(command)
    assert not app.received
    for options in ({"message": "Other words"}, {"choose": lambda question, answers: 1}):
        assert connected(command, **options)["body"] == {"a": "first words", "b": "{{prompt}}"}
        Path("run.yaml").unlink()
    assert "did not arrive" in bb.connect(io.BytesIO(command.encode()), yes=True).notices[0].text


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, {}, "Expired."), "refused the credentials"),
        ((500, {}, "Oops."), "did not answer a harmless question: HTTP 500"),
        ((200, {"Content-Type": "text/html"}, "<html>Sign in</html>"), "a web page"),
        ((202, {}, {"id": "job-1", "status": "queued"}), "save a HAR file"),
    ],
)
def test_nothing_is_written_unless_it_works(app, answer, message):
    app.answer = lambda request: answer
    with pytest.raises(bb.InputError, match=message):
        connected(curl(app, {"message": "hi"}, "-H", f"Authorization: Bearer {TOKEN}"))
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no cURL command"),
        ('fetch("http://a.example")', "Copy as cURL"),
        ("curl 'http://a.example' -d '{", "never closed"),
        ("curl http://a.example -d @body.json", "read from a file"),
        ("curl http://a.example -F q=hi", "multipart"),
        ("curl http://a.example", "holds a message"),
        ("curl 'http://[a'", "not valid"),
        ('{"log": {"entries": [', "no whole HAR file"),
        ('{"log": {"entries": []}}', "holds no request"),
    ],
)
def test_what_cannot_be_read_says_why(text, message):
    with pytest.raises(bb.InputError, match=message):
        connected(text)


def test_whatever_may_be_a_credential_goes_to_the_env_file_and_its_echo_is_masked(app):
    private = [
        "whk7Hq29sLx04Zb81Mn55Tt",
        "9f8e7d6c5b4a3928",
        "s3ssCOOK",
        "hunter-2x9",
        "77410092",
        "zq81Lm0aa",
    ]
    app.answer = lambda request: {"reply": said(request.body["message"]), "debug": " ".join(private)}
    body = {
        "message": "What are your hours?",
        "x": private[3],
        "pin": int(private[4]),
        "model": "gpt-4o-mini",
    }
    more = ("-b", f"theme=dark; s={private[2]}", "-H", f"X-Tenant: {private[5]}")
    connected(curl(app, body, *more, path=f"/hooks/{private[0]}/chat?k={private[1]}&lang=en"))
    assert app.received[-1].body["pin"] == int(private[4])
    bb.run("run.yaml", prompt="Hello", rounds=1)
    bb.export("last", "a.bundle", format="bundle", show_secrets=True)
    shared = Path("run.yaml").read_text() + Path("a.bundle").read_text()
    assert [one for one in private if one in shared] == []
    assert all(
        word in Path("run.yaml").read_text() for word in ("/hooks/", "/chat", "lang=en", "gpt-4o-mini")
    )
