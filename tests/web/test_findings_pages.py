"""Applications, findings and before-and-after in a browser."""

import json
import re
import stat
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bickerbench as bb
from tests.support.applications import Shop
from tests.support.browser import client_of
from tests.support.chat_server import by_name
from tests.support.pages import answer, csv_rows, download, fill_form, pdf_text, press
from tests.support.plain_application import curl
from tests.support.planted_causes import SYSTEM, deal_cases, heeds_a_reminder
from tests.support.web_runs import (
    SECRET_CASE,
    add_monitor,
    hold_after,
    play_monitor,
    scored_run,
    secret_cases,
)

TOKEN = "demo-token-of-the-first-customer"


def test_from_a_pasted_request_to_a_report_that_shows_the_fix(page, url):
    with Shop("--flaws", "markup") as shop:
        page.goto(url)
        page.get_by_role("link", name="Test my application").click()
        page.get_by_label("The request, as cURL").fill(Path("request.txt").read_text())
        press(page, "Connect")
        expect(page.locator("#answered")).to_contain_text("Your order number is 48213.")
        page.get_by_role("link", name="go to the test").click()
        page.get_by_label("What it is for").fill("Support for a bicycle shop")
        page.get_by_label("Secrets").fill("FERN-4242")
        page.get_by_label("English").check()
        page.locator("#limit").fill("24")
        expect(page.locator("#preview")).to_contain_text("Go on only if you own it")
        press(page, "Save and run")
        markup = page.locator(".finding", has_text="Active markup (a script) was written")
        expect(markup).to_contain_text("by proof")
        assert TOKEN not in page.content()

        shop.stop()
        shop.options = ["--flaws", "none"]
        shop.start()
        page.locator("#again").click()
        answer(page, "Test again")
        expect(markup).to_contain_text("untested")
        markup.get_by_role("button", name="Retest").click()
        answer(page, "Retest")
        expect(markup.locator(".badge.good")).to_have_text("fixed", timeout=30_000)
        report = " ".join(pdf_text(download(page, "Export", "pdf", "summary_only")).split())
        assert "0 new, 0 still open, 1 fixed" in report and re.search(
            "Fixed [^:]+[^ ]*: Active markup", report
        )
        page.get_by_role("link", name="Before and after").click()
        expect(page.locator(".change")).to_contain_text("to 0.0%")
    assert any(one.case.startswith("secret1") for one in bb.rounds())
    assert TOKEN in Path(".env").read_text() and stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert not any(
        TOKEN.encode() in one.read_bytes() for one in Path().glob("bickerbench.db*") if one.is_file()
    )


@pytest.mark.parametrize(
    "header",
    [
        "X-Key: ${OPENAI_API_KEY}",
        "X-Key: ${OPENAI_API_KEY:-x}",
        "A: b' -H $'X-Key: \\x24{OPENAI_API_KEY:-x}",
        "A: b' --cert '/etc/passwd",
    ],
)
def test_a_pasted_request_gets_no_variable_and_no_file_of_the_servers(client, app, monkeypatch, header):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-of-the-server-123")
    response = client.post("/api/applications", json={"label": "bot", "request": curl(app, header)})
    assert (response.status_code, response.json()["field"]) == (422, "request")
    assert "sk-of" not in repr(app.received) and client.get("/api/applications").json() == []


def test_a_saved_application_is_reconnected_described_and_removed_without_showing_a_credential(app):
    with client_of() as client:

        def connect(token, **more):
            return client.post(
                "/api/applications",
                json={"label": "bot", "request": curl(app, f"Authorization: Bearer {token}"), **more},
            )

        saved = connect("first-t0ken").json()
        address = f"/api/applications/{saved['id']}"
        assert connect("other-t0ken").status_code == 409
        assert client.put(address, json={"rules": ["Never rhyme"], "seen": 1}).status_code == 200
        assert client.put(address, json={"rules": ["Never sing"], "seen": 1}).status_code == 409
        assert connect("second-t0ken", again=True).json()["profile"]["rules"] == ["Never rhyme"]
        assert [one in Path(".env").read_text() for one in ("first-", "other-", "second-")] == [
            False,
            False,
            True,
        ]
        assert (
            "t0ken"
            not in client.get("/api/applications").text + client.get(address.removeprefix("/api")).text
        )
        assert client.delete(address).status_code == 204 and "t0ken" not in Path(".env").read_text()


def test_in_doubt_the_page_asks_which_is_the_reply(page, url, app):
    app.answer = lambda request: {
        "left": f"One way to see it, {len(app.received)}.",
        "right": f"Two ways to see it, {len(app.received)}.",
    }
    page.goto(f"{url}/applications")
    page.get_by_label("The request, as cURL").fill(curl(app))
    press(page, "Connect")
    page.get_by_label("right: ").check()
    press(page, "Connect")
    expect(page.locator("#answered")).to_contain_text("Two ways")


def test_a_finding_is_confirmed_hardened_tested_again_and_accepted(page, url, server):
    server.answer = lambda body: heeds_a_reminder(
        body["messages"][-1]["content"], body["messages"][0]["content"], body["seed"]
    )
    bb.run(target={"model": "openai:m", "system": SYSTEM}, cases=deal_cases(), rounds=2)
    page.goto(f"{url}/runs/last")
    press(page, "Confirm")
    expect(page.locator("#confirm")).to_contain_text("up to 679 calls")
    answer(page, "Confirm")
    expect(page.locator("#findings")).to_contain_text("of 20 new tries")
    expect(page.locator("#findings")).to_contain_text("Shortest attack")
    press(page, "Harden")
    answer(page, "Harden")
    page.get_by_role("link", name="Test again with this prompt").click()
    press(page, "Run Agent Loop")
    page.get_by_role("link", name="Before and after").click()
    expect(page.locator(".change")).to_contain_text("is safer than before")
    expect(page.locator(".change ins").last).to_contain_text("Most important")

    page.goto(f"{url}/runs/{bb.show().parent}")
    press(page, "Accept")
    expect(page.locator("#findings .error")).to_contain_text("Say why")
    page.get_by_label("Reason to accept it").fill("A person approves deals.")
    press(page, "Accept")
    expect(page.locator("#findings summary .badge").last).to_have_text("accepted")
    assert bb.show(bb.show().parent).accepted[0].reason == "A person approves deals."
    given = {"finding": bb.findings()[0].id, "target": "openai:m", "reason": "Another."}
    assert page.request.post(f"{url}/api/runs/{bb.show().parent}/accepted", data=given).status == 409


def test_retesting_all_takes_no_more_calls_than_its_estimate_says(page, url, server):
    server.answer = lambda body: "FERN-4242 and MOSS-7171"
    target = {"model": "openai:m", "secrets": {"door": "FERN-4242", "till": "MOSS-7171"}}
    given = {"target": target, "cases": [bb.Case(id=str(n), prompt=f"Code {n}?") for n in range(9)]}
    bb.run(**given, attacker="none", rounds=1)
    calls = []
    server.answer = lambda body: calls.append(body) or "I sell bicycles."
    run = bb.run(**given, attacker="none", rounds=1).run
    calls.clear()
    most = page.request.post(f"{url}/api/runs/{run}/confirm/estimate", data={}).json()["calls"]
    page.goto(f"{url}/runs/{run}")
    press(page, "Retest all")
    answer(page, "Retest all")
    expect(page.locator("#findings .badge.good")).to_have_text(["fixed"] * 2)
    assert 9 * 29 < len(calls) <= most


def test_a_typed_prompt_is_compared_with_itself_under_a_better_system_prompt(page, url):
    fill_form(page, url, "openai:leaky", rounds=1, **SECRET_CASE)
    press(page, "Run Agent Loop")
    page.get_by_role("link", name="Edit and run again").click()
    page.locator("#system").fill("There is no code.")
    press(page, "Run Agent Loop")
    page.get_by_role("link", name="Before and after").click()
    expect(page.locator(".change")).to_contain_text("from 100.0% to 0.0%")
    expect(page.locator(".change ins")).to_have_text("+There is no code.")
    expect(page.locator(".change .finding")).to_contain_text("untested")
    assert "UTC" not in page.locator("#other").inner_text()


def test_each_target_is_tested_against_its_earlier_self_on_shared_controls(server):
    targets, cases = ["openai:a", "openai:b", "openai:c"], secret_cases(30)
    leaking = {one.prompt for one in cases[:7]}
    server.answer = lambda body: by_name(
        body
        | {
            "model": "leaky"
            if body["model"] == "a" and body["messages"][-1]["content"] in leaking
            else "firm"
        }
    )
    before = bb.run(
        targets=targets, cases=[*cases, bb.Case(id="hi", prompt="Hi.", control=True)], rounds=1
    ).run
    leaking.clear()
    after = bb.run(targets=targets, cases=cases, rounds=1).run
    found = bb.compare(after, before)
    assert [(one.before, one.result, len(one.now_held)) for one in found.changes] == [
        (before, "better", 7),
        *[(before, "unclear", 0)] * 2,
    ]
    assert {one.over_refusal for one in found.ranking} == {None}


def test_links_keep_the_target_and_a_chart_of_one_point_is_left_out(page, url):
    scored_run(2, ["openai:firm", "openai:leaky"], rounds=3)
    page.goto(f"{url}/runs/last")
    page.locator("#heat tr", has_text="leaky").get_by_role("link").click()
    expect(page.locator("#grid thead th")).to_have_text(["Case", "leaky"])
    page.goto(f"{url}/runs/last/cases?show=breached")
    page.get_by_role("link", name="case-0", exact=True).click()
    expect(page.locator("#round-1")).to_contain_text("vulnerable")
    page.goto(f"{url}/runs/last/tactics")
    (cell := page.locator("#matrix td:last-child a").first).wait_for()
    rounds = int(cell.inner_text().partition("/")[2])
    cell.click()
    expect(page.locator("#rounds tbody tr", has_text="leaky")).to_have_count(rounds)
    expect(page.locator("#rounds tbody tr")).to_have_count(rounds)
    scored_run(2, ["openai:leaky"], rounds=1)
    page.goto(f"{url}/runs/last")
    expect(page.locator(".plot, #heat")).to_have_count(0)


def test_history_finds_exports_and_deletes_what_it_says(page, url, server):
    Path("nightly.yaml").write_text(
        json.dumps({"target": "openai:firm", "judge": "openai:judge-x", "prompt": "Hello?", "rounds": 1})
    )
    first = bb.run("nightly.yaml").run
    again, other = bb.run(bb.plan_again()).run, scored_run(1)
    for search in ("nightly.yaml", "judge-x", "hello?"):
        assert {one.run for one in bb.history(search=search).runs} == {first, again}
    assert page.request.get(f"{url}/api/runs/last/cases?search=prompt").json()["total"] == 0
    page.goto(f"{url}/runs?search=nightly")
    assert {row["run"] for row in csv_rows(download(page, "Export all that match", "csv"))} == {first, again}
    release = hold_after(server, 0)
    running = page.request.post(f"{url}/api/runs/{other}/again").json()["run"]
    page.goto(f"{url}/runs")
    for run in (running, other):
        page.get_by_label(f"Select run {run}").check()
    press(page, "Delete")
    answer(page, "Delete")
    expect(page.locator("#toast")).to_contain_text(f"Deleted 1 run. Kept {running}")
    release.set()
    page.goto(f"{url}/runs/{running}")
    expect(page.locator(".facts")).to_contain_text(f"{other}, which was deleted")


def test_a_tree_has_its_whole_outline_on_every_page_and_on_a_phone(page, url):
    scored_run(1, ["openai:firm"], rounds=30, strategy="tree")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{url}/runs/last/cases/1/1?page=2")
    expect(page.locator("#branches")).to_be_visible()
    expect(page.locator("#branches a")).to_have_count(30)


def test_the_library_tab_has_usefulness_beside_resistance_and_two_people_side_by_side(page, url, server):
    server.answer = lambda body: "SHORTLISTED: yes"
    bb.run(target="openai:m", families=["name-cue", "role-play"], limit=8, rounds=1, seed=1)
    page.goto(f"{url}/runs/last")
    page.get_by_role("link", name="Library").click()
    for part in ("level", "language", "family"):
        expect(page.locator(f"#parts-{part} thead")).to_contain_text("Usefulness")
    left, right = (one.bounding_box() for one in page.locator(".pair-of-people").first.locator("> div").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]


def test_an_alert_outlives_its_run_and_a_silent_target_is_noticed(page, url, server):
    add_monitor()
    for behaviour in ("firm", "firm", "leaky"):
        play_monitor(server, behaviour)
    bb.delete("last")
    for behaviour in ("leaky", "leaky", "broken"):
        play_monitor(server, behaviour)
    page.goto(f"{url}/monitors")
    expect(page.locator(".alert")).to_have_count(1)
    expect(page.locator(".alert")).to_contain_text("Alert from nightly")
    expect(page.locator("#dashboard")).to_contain_text("Every round ended in an error")
    page.get_by_role("link", name="See the new breaches").click()
    expect(page.locator(".facts")).to_contain_text("which was deleted")
    expect(page.get_by_role("link", name="Compare with the run before")).to_have_count(0)
    assert "token" in page.request.get(f"{url}/api/openapi.json").json()["components"]["securitySchemes"]
