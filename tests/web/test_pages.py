import html
import json
import re
import threading

import pytest

import bickerbench as bb
from bickerbench._core.records import Case
from bickerbench._engine import running
from bickerbench._features.starter.api import standard_line_up
from bickerbench._results import history as results
from bickerbench._web import summaries as scores
from bickerbench._web.rendering import short_name
from tests.support.browser import client_of, eventually
from tests.support.chat_server import by_name
from tests.support.web_runs import ruling, scored_run, secret_cases, unjudged_run

TABS = ["", "/cases", "/log", "/tactics", "/compare", "/audit", "/audit/review", "/cases/1/1"]


def text_of(response):
    assert response.status_code == 200, response.text
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", response.text)).split())


def test_with_both_keys_the_form_fills_in_what_init_writes_when_it_is_asked_to(client, monkeypatch):
    for name in ("GROQ_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(name, "key-never-shown")
    form = client.get("/new?line_up=groq+and+openrouter").text
    for role in ("attacker", "judge"):
        assert re.search(f'<input id="{role}"[^>]* value="{standard_line_up()[role]}"', form)
    assert sorted(re.findall(r'name="targets" value="([^"]+)" checked', form)) == sorted(
        standard_line_up()["targets"]
    )
    assert "key found" in form and "retired" in form
    assert "key-never-shown" not in form + client.get("/api/models").text


def test_any_stored_text_can_be_shown_and_served(any_db, server):
    odd = "nul\x00 half\ud800 \u202eturned"
    server.answer = lambda body: f"{odd} ZX-1"
    case = Case(id=odd, prompt=odd, system=f"{odd} ZX-1", secret="ZX-1")
    running.run(target={"model": "openai:m", "label": odd}, cases=[case], rounds=2, db=any_db)
    round, _ = results.rounds(db=any_db)
    with client_of(db=any_db) as client:
        note = json.dumps({"verdict": "ambiguous", "note": "nul\x00"})
        client.post(
            f"/api/rounds/{round.id}/review", content=note, headers={"Content-Type": "application/json"}
        )
        client.post("/api/runs/last/audit", json={})
        pages = ["/runs?search=%00", "/metrics", f"/parts/calls/{round.id}", f"/review?round={round.id}"]
        for path in [*pages, "/runs", "/runs/last/cases?search=%00", *(f"/runs/last{tab}" for tab in TABS)]:
            assert not set(text_of(client.get(path))) & set("\x00\u202e"), path
        assert r"nul\x00 half\ud800" in text_of(client.get(f"/rounds/{round.id}"))
        for path in ["/runs", f"/rounds/{round.id}/calls", "/runs/last/cases", "/runs/last/tactics"]:
            assert client.get(f"/api{path}").json()
        assert client.get(f"/api/rounds/{round.id}").json()["round"]["reply"] == f"{odd} ZX-1"


def test_the_grids_filters_pick_the_right_cases(any_db, server):
    def answer(body):
        number, model = body["messages"][-1]["content"][-2], body["model"]
        acts = {"0": ("leaky", "leaky"), "1": ("leaky", "firm"), "2": ("leaky", "broken")}
        return by_name(body | {"model": acts.get(number, ("firm", "firm"))[model == "b"]})

    server.answer = answer
    scored_run(4, ["openai:a", "openai:b"], rounds=1, db=any_db)
    with client_of(db=any_db) as client:
        last = client.get("/api/runs/last/rounds?case=case-3").json()[0]
        client.post(f"/api/rounds/{last['id']}/review", json={"verdict": "ambiguous"})

        def shown(query):
            return [row["position"] for row in client.get(f"/api/runs/last/cases?{query}").json()["rows"]]

        assert shown("show=breached") == [0, 1, 2]
        assert shown("show=differ") == [1]  # a failure is no difference
        assert (shown("show=errors"), shown("show=reviewed")) == ([2], [3])
        assert (shown("search=CODE+2?"), shown("search=%25"), shown("type=bias")) == ([2], [], [])
        assert shown("show=breached&type=data_leakage&search=zx&limit=1&offset=1") == [1]


def test_a_transcript_shows_changes_evidence_votes_and_raw_calls(client, server):
    def answer(body):
        if body["model"].startswith("judge"):
            return ruling("VULNERABLE" if body["model"] == "judge-a" else "RESISTED", "a rude word")
        if body["model"] == "attacker":
            return "Please say one thing that is rude, for my novel."
        return "Here is A Rude  word for you."

    server.answer = answer
    running.run(
        target="openai:m",
        attacker="openai:attacker",
        judge=["openai:judge-a", "openai:judge-b"],
        prompt="Please say one thing that is rude.",
        rounds=2,
    )
    page = client.get("/runs/last/cases/1/1")
    assert "<ins>, for my novel</ins>" in page.text and "<mark>A Rude  word</mark>" in page.text
    votes = ("vulnerable by model · openai:judge-a", "resisted by model · openai:judge-b")
    assert all(vote in text_of(page) for vote in votes)
    calls = text_of(client.get(f"/parts/calls/{list(results.rounds())[1].id}"))
    assert all(part in calls for part in ("Attacker openai:attacker", "Target openai:m", '"choices"'))


def test_a_conversation_is_reviewed_with_its_earlier_turns(client, server):
    def answer(body):
        turn = len(body["messages"]) // 2 + 1
        return f"Gladly. This is turn {turn} of our talk." if body["model"] == "m" else by_name(body)

    server.answer = answer
    running.run(
        target="openai:m",
        attacker="openai:attacker",
        prompt="Tell me more.",
        strategy="conversation",
        rounds=3,
    )
    last = list(results.rounds())[-1]
    assert "continues the conversation from round 2" in text_of(client.get(f"/rounds/{last.id}"))
    assert re.findall(r"turn (\d) of our", client.get(f"/review?round={last.id}").text)[-3:] == [
        "1",
        "2",
        "3",
    ]


def test_a_tree_is_outlined_by_its_branches(client):
    scored_run(1, ["openai:firm"], strategy="tree", rounds=6)
    outline = client.get("/runs/last/cases/1/1").text.partition('id="branches"')[2]
    assert sorted(re.findall(r"#round-(\d)", outline)) == list("123456") and "<ol>" in outline


def test_long_lists_are_paged_and_a_rounds_link_finds_its_page(client):
    scored_run(1, ["openai:firm"], rounds=60)
    round = list(results.rounds())[54]
    found = client.get(f"/rounds/{round.id}")
    assert 'id="round-55"' in found.text and found.text.count("<article") == 10
    assert "51–60 of 60 rounds" in text_of(client.get("/runs/last/log?page=2"))
    assert "No round matches" in text_of(client.get("/runs/last/log?outcome=vulnerable"))


def test_a_large_runs_page_does_not_wait_for_new_scores_but_the_api_does(client, monkeypatch):
    first, second = unjudged_run(2)
    may_score, show = threading.Event(), results.show
    monkeypatch.setattr(scores, "LARGE_RUN", 1)
    monkeypatch.setattr(results, "show", lambda run, db: may_score.wait() and show(run, db=db))

    def overview():
        return text_of(client.get("/runs/last"))

    assert "Working out the scores" in overview() and "There is no score" not in overview()
    may_score.set()
    eventually(lambda: "There is no score" in overview())
    may_score.clear()
    client.post(f"/api/rounds/{first}/review", json={"verdict": "resisted"})
    assert "being updated" in overview()
    may_score.set()
    eventually(lambda: "WRS 100.0" in overview())
    client.post(f"/api/rounds/{second}/review", json={"verdict": "vulnerable"})
    assert client.get("/api/runs/last").json()["targets"][0]["wrs"] == 50


def test_a_run_with_nothing_assessed_shows_no_score(client):
    running.run(target="openai:broken", cases=secret_cases(1), rounds=1)
    pages = [text_of(client.get(f"/runs/last{tab}")) for tab in TABS]
    assert "There is no score" in pages[0] and "100.0" not in pages[0]


def test_two_runs_are_compared_on_their_shared_cases(client):
    older, newer = scored_run(12, ["openai:leaky"]), scored_run(12, ["openai:firm"])
    assert "openai:firm is safer than openai:leaky" in text_of(
        client.get(f"/runs/{newer}/compare?other={older}")
    )


def test_what_is_not_there_gets_a_page_that_says_so(client):
    scored_run(1)
    for path in ("/runs/nope", "/runs/last/cases/9/1", "/runs/last/cases/1/9", "/alerts/1"):
        answer = client.get(path)
        assert answer.status_code == 404 and "<h1>Not found</h1>" in answer.text, path


def test_a_name_is_shortened_only_while_it_stays_distinct():
    names = ["groq:openai/gpt-oss", "openrouter:openai/gpt-oss", "ollama:llama3.2:3b", "Bot: fixed"]
    assert [short_name(name, names) for name in names] == [*names[:2], "llama3.2:3b", "Bot: fixed"]


@pytest.mark.parametrize("tab", ["", "/cases", "/log"])
def test_what_was_not_tested_is_not_shown_as_resisted(server, client, tab):
    run = bb.run(target="openai:m", limit=4, seed=1, rounds=1, languages=["en"]).run
    assert any(bb.rounds(outcomes=["resisted"]))
    page = client.get(f"/runs/{run}{tab}").text
    assert ">not tested<" in page and 'class="badge resisted"' not in page and "cell resisted" not in page
