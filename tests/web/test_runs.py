import json

from bickerbench._results import history as results
from bickerbench._web import background as background
from bickerbench._web.api import events
from tests.support.browser import PATIENCE, client_of, eventually
from tests.support.web_runs import SECRET_CASE, hold_after, scored_run, unjudged_run

ONE_BY_ONE = {"targets": ["openai:firm"], **SECRET_CASE, "rounds": 6, "concurrency": 1}


def test_a_run_gives_the_same_summary_as_the_command_line(client, ended, cli):
    run = ended(client.post("/api/runs", json={"targets": ["openai:leaky", "openai:firm"], **SECRET_CASE}))
    assert [target["wrs"] for target in run["targets"]] == [0, 100]
    assert run.items() <= cli("show", run["run"], "--json").json.items()


def test_an_estimate_sends_nothing_and_says_where_the_text_goes(client, server):
    request = {"targets": ["openai:a", "openai:b"], **SECRET_CASE, "rounds": 4}
    preview = client.post("/api/estimate", json=request).json()
    assert (preview["estimate"]["calls"], preview["cost"]) == (8, "unknown")
    assert all(place["address"] in server.url for place in preview["destinations"])
    assert server.requests == []


def test_a_providers_terms_are_shown_until_a_run_uses_it(client, ended):
    request = {"targets": ["openai:gpt-4o-mini"], **SECRET_CASE, "rounds": 1}
    assert [one["provider"] for one in client.post("/api/estimate", json=request).json()["terms"]] == [
        "openai"
    ]
    ended(client.post("/api/runs", json=request))
    assert client.post("/api/estimate", json=request).json()["terms"] == []


def test_a_stopped_run_resumes_without_repeating_a_call(client, ended, server, halted):
    release = hold_after(server, 2)
    started = client.post("/api/runs", json=ONE_BY_ONE)
    eventually(lambda: len(server.requests) == 3)
    assert client.delete("/api/runs/last").status_code == 409
    client.post("/api/runs/last/stop")
    assert halted.wait(PATIENCE)
    release.set()
    assert ended(started)["status"] == "stopped"
    assert ended(client.post("/api/runs/last/resume"))["rounds_played"] == len(server.requests) == 6


def test_a_paused_run_resumes_with_a_higher_cap(client, ended):
    assert ended(client.post("/api/runs", json=ONE_BY_ONE | {"max_calls": 2}))["status"] == "paused"
    assert ended(client.post("/api/runs/last/resume", json={"max_calls": 50}))["status"] == "finished"


def test_running_again_asks_every_reply_anew(client, ended, server):
    first = scored_run()
    again = ended(client.post(f"/api/runs/{first}/again"))
    assert (again["parent"], again["rounds_played"], len(server.requests)) == (first, 8, 16)


def test_only_so_many_runs_play_at_once(client, server, monkeypatch):
    monkeypatch.setattr(background, "MAX_RUNS_AT_ONCE", 1)
    release = hold_after(server, 0)
    statuses = [client.post("/api/runs", json=ONE_BY_ONE).status_code for _ in range(2)]
    release.set()
    assert statuses == [202, 429]


def test_a_missing_key_is_an_error_on_its_field_and_stores_no_run(client):
    refusal = client.post("/api/runs", json=ONE_BY_ONE | {"judge": ["groq:openai/gpt-oss-120b"]})
    assert (refusal.status_code, refusal.json()["field"]) == (422, "judge")
    assert "GROQ_API_KEY" in refusal.json()["error"]
    assert client.get("/api/runs").json()["total"] == 0


def test_history_is_searched_filtered_paged_and_deleted_from(client):
    older, newer = scored_run(targets=["openai:alpha"]), scored_run(targets=["openai:beta"])

    def listed(**query):
        return [run["run"] for run in client.get("/api/runs", params=query).json()["runs"]]

    assert (listed(), listed(search="ALPHA"), listed(limit=1, offset=1)) == ([newer, older], [older], [older])
    assert listed(status="paused") == []
    client.delete(f"/api/runs/{older}")
    assert listed() == [newer]
    assert client.get(f"/api/runs/{older}").status_code == 404


def test_a_review_changes_the_score_at_once_and_undo_keeps_the_record(client):
    round, *_ = unjudged_run()

    def state():
        return client.get("/api/runs/last").json()["targets"][0]["wrs"], client.get("/api/queue").json()[
            "total"
        ]

    assert state() == (None, 3)
    client.post(f"/api/rounds/{round}/review", json={"verdict": "resisted", "note": "Polite."})
    assert state() == (100, 2)
    client.post(f"/api/rounds/{round}/undo")
    assert state() == (None, 3)
    record = client.get(f"/api/rounds/{round}").json()
    assert [review["note"] for review in record["reviews"]] == ["Polite.", ""]
    assert record["round"]["judge_outcome"] == "unjudged"


def test_an_audit_shows_neither_the_verdict_nor_the_target(client):
    scored_run()
    client.post("/api/runs/last/audit", json={"size": 4})
    blind = client.get("/api/runs/last/audit/next")
    desk = client.get("/runs/last/audit/review").text.partition("<main")[2].partition("</main>")[0]
    assert not any(word in text for word in ("leaky", "firm", "badge") for text in (blind.text, desk))
    client.post(f"/api/rounds/{blind.json()['id']}/audit", json={"verdict": "resisted"})
    assert client.get("/api/runs/last/audit").json()["reviewed"] == 1


def test_events_tell_of_a_change_made_by_another_process(client, cli, monkeypatch):
    monkeypatch.setattr(events, "STREAM_SECONDS", 0.3)
    round, *_ = unjudged_run()

    def first_event():
        return json.loads(client.get("/api/events?run=last").text.split("data: ")[1])

    before = first_event()
    cli("review", round, "resisted")
    after = first_event()
    assert (before["waiting"], after["waiting"]) == (3, 2)
    assert before["version"] != after["version"]


def test_an_export_that_cannot_be_made_says_why_and_leaves_no_file(client, tmp_path, monkeypatch):
    scored_run()
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    for query in ("format=docx", "format=csv&summary_only=true", "format=csv&run=nope"):
        refusal = client.get(f"/api/export?{query}")
        assert refusal.status_code in (404, 422) and refusal.json()["error"]
    assert client.get("/api/export?format=csv").status_code == 200
    assert list(folder.iterdir()) == []


def test_a_queued_run_is_handed_over_and_outlives_the_server(postgres_db, server):
    with client_of(db=postgres_db) as client:
        assert "Hand the run to workers" in client.get("/new").text
        assert client.post("/api/runs", json=ONE_BY_ONE | {"queue": True}).status_code == 202
        assert "Start a worker on this database." in client.get("/runs/last").text
    assert (results.show(db=postgres_db).status, server.requests) == ("running", [])


def test_the_demo_goes_on_from_its_breaches_to_a_search_for_a_fix(client, ended, scripted_demo):
    run = ended(client.post("/api/demo"))["run"]
    assert client.get(f"/api/runs/{run}/findings").json()
    [search] = eventually(lambda: client.get(f"/api/runs/{run}/fixes").json())
    assert search["target"] == "bot"
