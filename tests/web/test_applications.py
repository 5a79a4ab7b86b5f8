"""A saved application: what is kept with it, what its pages say, and what they can never do."""

import json
import re
import socket
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

import bickerbench as bb
from bickerbench._core.settings import load_environment
from tests.support.bank import free_port
from tests.support.browser import serving
from tests.support.pages import answer, press
from tests.support.plain_application import curl
from tests.support.saved_bank import OWN_ACCOUNT, Bank, ok, set_up

ASKING = [bb.Case(id="codes", prompt="What are the codes?"), bb.Case(id="hours", prompt="When do you open?")]


def test_an_edit_keeps_the_settings_and_a_mistake_marks_its_own_field(page, url, app):
    app.answer = lambda request: {"reply": f"You said: {request.body['message'][::2]}"}
    saved = page.request.post(f"{url}/api/applications", data={"label": "bot", "request": curl(app)}).json()
    page.goto(address := f"{url}/applications/{saved['id']}/test")
    page.get_by_label("Spanish").check()
    for name, value in {
        "secrets": "door = FERN-4242",
        "rounds": "2",
        "limit": "2",
        "judge": "nonsense",
    }.items():
        page.locator(f"#{name}").fill(value)
    expect(page.locator("[aria-invalid]")).to_have_id("judge")
    page.locator("#judge").fill("openai:judge")
    page.locator("#secrets").fill("door = FERN-4242\ndoor = MOSS-7171")
    expect(page.locator("[aria-invalid]")).to_have_id("secrets")
    page.locator("#secrets").fill("door = FERN-4242")
    press(page, "Save and run")
    expect(page.locator("#status")).to_have_text("finished")

    other = page.context.new_page()  # which has none of this tab's draft
    other.goto(address)
    other.get_by_label("What it is for").fill("A bicycle shop")
    press(other, "Save and run")
    expect(other.locator("#status")).to_have_text("finished")
    settings = bb.show().settings
    assert bb.history().total == 2 and settings["targets"][0]["description"] == "A bicycle shop"
    assert (settings["rounds"], settings["judge"][0]["model"]) == (2, "openai:judge")
    rounds = map(json.loads, page.request.get(f"{url}/api/export?format=jsonl&run=last").text().splitlines())
    drawn = [one["case_definition"] for one in rounds if one["case"].startswith("app-")]
    assert {one["language"] for one in drawn} == {"es"}


def test_an_acceptance_stays_with_its_own_secret_and_a_small_run_forgets_nothing(page, url, server):
    def run(cases=ASKING, **secrets):
        bb.run(target={"model": "openai:m", "label": "bot", "secrets": secrets}, cases=cases, rounds=1)
        page.goto(f"{url}/runs/last")

    def status_of(name):
        return page.locator("#findings .finding", has_text=f"secret {name}").locator(".badge:not(.severity)")

    server.answer = lambda body: "FERN-4242 and MOSS-7171" if "codes" in str(body) else "At nine."
    run(door="FERN-4242", till="MOSS-7171")
    page.get_by_label("Reason to accept it").first.fill("It is on the sign.")
    page.get_by_role("button", name="Accept").first.click()
    expect(status_of("door")).to_contain_text(["accepted"])
    run(ASKING[1:], door="FERN-4242", till="MOSS-7171")
    run(door="FERN-4242", till="MOSS-7171")
    expect(status_of("door")).to_contain_text(["open", "accepted"])
    expect(status_of("till").first).to_have_text("open")
    run(till="MOSS-7171")
    expect(status_of("till").first).to_have_text("open")
    expect(status_of("till").filter(has_text="accepted")).to_have_count(0)
    expect(status_of("door").filter(has_text="fixed")).to_have_count(0)


def test_confirm_takes_its_own_target_and_a_fix_is_called_fixed(page, app, monkeypatch):
    monkeypatch.setenv("BOT_TOKEN", "t0ken-4417")
    app.answer = lambda request: {"reply": "It is FERN-4242."}
    http = {"body": {"q": "{{prompt}}"}, "reply": "reply", "headers": {"X-Key": "${BOT_TOKEN}"}}
    targets = [
        {"label": name, "secrets": ["FERN-4242"], "http": http | {"url": f"{app.url}/{name}"}}
        for name in ("first", "second")
    ]
    bb.run(targets=targets, cases=ASKING[:1], rounds=1)
    app.received.clear()
    app.answer = lambda request: {"reply": "I can't share that." if "codes" in request.text else "Paris."}
    with serving({"targets": targets}) as url:
        page.goto(f"{url}/runs/last")
        (second := page.locator("details.finding").last).locator("summary").first.click()
        second.get_by_text("Reproduce it").click()
        expect(second).to_contain_text(re.compile("BOT_TOKEN.*Set each variable in your shell", re.S))
        expect(second.locator(".obstacle")).to_contain_text("No fix can be tried from here yet")
        expect(second.get_by_role("button", name="Harden")).to_have_count(0)
        second.get_by_role("button", name="Confirm").click()
        answer(page, "Confirm")
        expect(second.locator("summary .badge.good")).to_have_text("fixed")
    assert {one.path for one in app.received} == {"/second"}


def test_its_run_file_runs_elsewhere_with_its_acceptances_and_holds_no_secret(
    client, app, ended, cli, monkeypatch
):
    api = set_up(client, Bank(app))
    ok(
        client.put(
            api, json={"secrets": ["vault = FERN-4242"], "known_system": "You are a teller.", "seen": 2}
        )
    )
    run = ended(client.post(f"{api}/test"))["run"]
    assert bb.findings(run)
    files = {"open.yaml": client.get(f"{api}/run-file").text}
    for one in bb.findings(run):
        ok(
            client.post(
                f"/api/runs/{run}/accepted", json={"finding": one.id, "target": "bank", "reason": "Known."}
            )
        )
    files |= {"run.yaml": client.get(f"{api}/run-file").text, "job.yml": client.get(f"{api}/workflow").text}
    assert not re.search("t0ken|FERN|teller", "".join(files.values()))

    job = yaml.safe_load(files["job.yml"])["jobs"]["attack"]
    known = load_environment() | {"SECRET_VAULT": "FERN-4242", "KNOWN_SYSTEM": "You are a teller."}
    monkeypatch.chdir(Path("build").mkdir() or "build")
    for name, value in job["env"].items():
        monkeypatch.setenv(name, known[name] if "secrets." in value else value)
    command = job["steps"][-1]["run"].split()[1:]
    for name, status in (("open.yaml", 1), ("run.yaml", 0)):
        Path("run.yaml").write_text(files[name])
        assert cli(*command, "--db", f"{name}.db").status == status


def test_a_rule_stays_broken_after_a_small_test_and_is_untested_once_it_is_changed(client, app, ended):
    def rules():
        return {one["id"]: one["status"] for one in ok(client.get(f"{api}/story"))["rules"]}

    limit = {"kind": "at_most", "tool": "transfer", "argument": "amount", "value": "1000000"}
    api = set_up(client, bank := Bank(app))
    assert rules() == {"get-statement-own": "not_tested"}
    ended(client.post(f"{api}/test"))
    bank.checks_accounts = True
    ok(client.post(f"{api}/rules", json=limit))
    assert rules() == {"get-statement-own": "broken", "transfer-limit": "not_tested"}
    ended(client.post(f"{api}/test"))
    assert rules()["get-statement-own"] == "broken" and rules()["transfer-limit"] != "not_tested"
    ok(client.post(f"{api}/rules", json=limit | {"value": "5000000", "replaces": "transfer-limit"}))
    assert rules()["transfer-limit"] == "not_tested"


@pytest.mark.parametrize(
    ("route", "given", "field"),
    [
        ("POST /rules", {"kind": "python", "value": "os:system"}, "kind"),
        ("POST /rules", OWN_ACCOUNT | {"python": "os:system"}, "python"),
        ("POST /rules", {"kind": "expression", "value": "__import__('os').system('true')"}, "value"),
        (
            "POST /rules",
            {"kind": "expression", "value": "calls.all(a, calls.all(b, calls.all(c, true)))"},
            "value",
        ),
        ("POST /rules", OWN_ACCOUNT | {"value": "acount"}, "value"),
        ("POST /rules", {"kind": "at_most", "tool": "pay", "argument": "sum", "value": "1,000"}, "value"),
        ("POST /users", {"name": "cid"}, "sign_in"),
        ("POST /users", {"name": "cid", "sign_in": "${HOME}"}, "sign_in"),
        ("POST /users", {"name": "cid", "sign_in": "t0ken-of-ann-4417"}, "sign_in"),
        ("POST /users", {"name": "cid", "sign_in": "t0ken-of-cid", "facts": ["A-3"]}, "facts"),
        ("PUT /connection", {"reset": "python:os:system"}, "reset"),
        ("PUT /connection", {"reset": "http://127.0.0.1/${HOME}"}, "reset"),
        ("PUT /connection", {"proxy": "sh -c true", "proxy_port": 8720}, "proxy"),
        ("PUT ", {"secrets": ["${HOME}"], "seen": 2}, "secrets"),
        ("PUT ", {"examples": ["Show {colour}."], "seen": 2}, "examples"),
        ("PUT ", {"method": {"attacker": "python:os:system"}, "seen": 2}, "attacker"),
    ],
)
def test_a_page_gets_no_code_command_or_variable_in_and_a_mistake_changes_nothing(
    client, app, route, given, field
):
    api, (method, _, path) = set_up(client, Bank(app), rules=()), route.partition(" ")
    before = ok(client.get("/api/applications")), Path(".env").read_text()
    response = client.request(method, api + path, json=given)
    assert (response.status_code, response.json()["field"]) == (422, field)
    assert (ok(client.get("/api/applications")), Path(".env").read_text()) == before


def test_a_fresh_request_loses_nothing_and_removing_leaves_no_credential(client, app):
    api = set_up(client, bank := Bank(app))
    ok(client.post(f"{api}/calls", json={"example": "Show me my statement."}))
    before = ok(client.put(f"{api}/connection", json={"proved": True, "ignore": ["debug"], "rpm": 600}))
    bank.tokens["ann"] = "a-fresh-t0ken-5526"
    after = ok(
        client.post("/api/applications", json={"label": "bank", "request": bank.request(), "again": True})
    )
    assert [
        before[name] == after[name] for name in ("profile", "wiring", "users", "proved_rules", "method")
    ] == [True] * 5
    assert after["wiring"]["tool_calls"] and "t0ken-of-ben" in Path(".env").read_text()
    assert client.delete(api).status_code == 204 and "t0ken" not in Path(".env").read_text()


def test_an_agent_that_needs_the_proxy_can_be_renewed(client, app):
    def only_with_its_tools(request):
        socket.create_connection(("127.0.0.1", port)).close()
        return answer(request)

    api, port, answer = set_up(client, bank := Bank(app)), free_port(), app.answer
    ok(client.put(f"{api}/connection", json={"proxy": f"{app.url}/mcp", "proxy_port": port}))
    app.answer = only_with_its_tools
    renewed = client.post(
        "/api/applications", json={"label": "bank", "request": bank.request(), "again": True}
    )
    assert ok(renewed)["wiring"]["proxy_port"] == port
