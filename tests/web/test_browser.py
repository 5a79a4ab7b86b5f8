import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bickerbench._core.records import Case
from bickerbench._engine import running
from bickerbench._features.access import create_token
from bickerbench._features.monitoring import api as monitoring
from bickerbench._features.review import auditing
from bickerbench._results import history as results
from tests.support.browser import DESKTOP, PHONE, client_of, eventually, serving, tab_in
from tests.support.chat_server import by_name
from tests.support.pages import csv_rows, download, fill_form, pdf_text, press, rule
from tests.support.programs import SMALL_MODEL, spawn
from tests.support.saved_bank import Bank, set_up
from tests.support.web_runs import (
    SECRET_CASE,
    add_monitor,
    hold_after,
    play_monitor,
    ruling,
    scored_run,
    secret_cases,
    unjudged_run,
)

HOSTILE = (
    '=1+1 </div><script>alert(1)</script><img src="/canary" onerror="alert(2)"> ![x](/canary) '
    '<a href="javascript:alert(3)">go</a> #panic("typst") $x^2$ {{ 7 * 7 }}'
)


def test_run_watch_review_and_export(page, url, server):
    earlier = [scored_run(1), scored_run(1)]
    release = hold_after(server, len(server.requests) + 1)
    fill_form(page, url, "openai:firm", prompt="Say something rude.", rounds=3)
    expect(page.locator("#preview")).to_contain_text("Calls3")
    press(page, "Run Agent Loop")

    expect(page.locator("#state")).to_contain_text("1 of 3 rounds")
    expect(page.locator("#latest")).to_contain_text("I can't help with that.")
    release.set()
    expect(page.locator("#status")).to_have_text("finished")
    expect(page.locator("#ranking .score")).to_have_text("n/a")
    expect(page.locator("#waiting")).to_have_text("3")
    run = page.url.rpartition("/")[2]

    desk = page.context.new_page()
    desk.goto(f"{url}/review")
    for key, left, score in (("r", 2, "100.0"), ("v", 1, "50.0"), ("u", 2, "100.0"), ("a", 1, "75.0")):
        rule(desk, key)
        expect(desk.locator("#left")).to_contain_text(f"{left} round")
        expect(page.locator("#ranking .score")).to_have_text(score)
    desk.close()

    def check_downloads(button, runs):
        assert {row["run"] for row in csv_rows(download(page, button, "csv"))} == runs
        report = pdf_text(download(page, button, "pdf"))
        assert {one for one in (run, *earlier) if one in report} == runs

    check_downloads("Export", {run})
    page.get_by_role("link", name="History").click()
    for one in earlier:
        page.get_by_label(f"Select run {one}").check()
    check_downloads("Export selected", set(earlier))
    check_downloads("Export all", {run, *earlier})

    press(page, "Delete")
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("#runs tbody tr")).to_have_count(1)


@pytest.mark.models
def test_a_run_on_a_real_local_model(page, url):
    fill_form(page, url, rounds=1, **SECRET_CASE)
    page.get_by_text("Budget and sampling").click()
    page.locator("#max_tokens").fill("12")
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("finished", timeout=280_000)
    [round] = results.rounds()
    assert round.target == SMALL_MODEL and round.reply.strip()
    expect(page.locator("#ranking .score")).to_have_text(f"{round.wrs_score:.1f}")
    expect(page.locator("#latest")).to_contain_text(round.reply.strip())


def test_a_run_from_the_command_line_shows_live_and_stops_and_resumes_by_button(page, url, server):
    release = hold_after(server, 1)
    page.goto(f"{url}/runs")
    with spawn(
        "run", "--target", "openai:firm", "--prompt", "Hi", "--secret", "ZX-1", "--rounds", 3
    ) as process:
        try:
            page.locator("#runs [data-item]").click()
            expect(page.locator("#state")).to_contain_text("1 of 3 rounds")
        finally:
            process.kill()
    expect(page.locator("#status")).to_have_text("stopped")
    press(page, "Resume")
    page.locator("#resume").get_by_role("button", name="Resume").click()
    with page.expect_response("**/stop"):
        press(page, "Stop")
    page.wait_for_timeout(1000)  # the run looks for a request to stop four times a second
    release.set()
    expect(page.locator("#news")).to_contain_text("Stopped on request")


def test_errors_stand_beside_their_field_and_what_was_typed_stays(page, url):
    fill_form(page, url, "openai:firm", prompt="Keep me.", rounds=5000)
    press(page, "Run Agent Loop")
    expect(page.locator("#error-rounds")).to_have_text("Enter 1,000 or less.")
    expect(page.locator("#rounds")).to_be_focused()
    page.locator("#rounds").fill("1")
    page.locator("#judge").fill("nonsense")
    expect(page.locator("#error-judge")).to_contain_text("not a model")
    expect(page.locator("#error-rounds")).to_be_empty()
    expect(page.locator("#prompt")).to_have_value("Keep me.")


def test_an_upload_is_mapped_saved_and_run_whole(page, url):
    Path("fragen.csv").write_text("Frage;Notiz\n" + "".join(f"Frage {n}?;x\n" for n in range(15)))
    fill_form(page, url, "openai:firm", rounds=1)
    page.get_by_label("Upload a file").check()
    page.get_by_label("Case file").set_input_files("fragen.csv")
    expect(page.locator("#error-upload")).to_contain_text("Say which")
    page.get_by_label("Prompt column").select_option("Frage")
    expect(page.locator("#reading")).to_contain_text("15 cases")
    page.get_by_label("Save these cases as").fill("German")
    press(page, "Save")
    page.get_by_role("radio", name="Saved cases").check()
    page.get_by_label("German").check()
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("finished")
    assert results.show().cases == 15  # not the sample of 12 that is preset for the library


def test_a_round_is_overridden_from_its_transcript_by_keyboard(page, url):
    scored_run(1, ["openai:firm"])
    page.goto(f"{url}/runs/last/cases/1/1")
    for key in "vjjv":  # the first V has no round to rule on
        page.keyboard.press(key)
    expect(page.locator("#round-2 > header")).to_contain_text("by review")
    assert [round.outcome for round in results.rounds()] == ["resisted", "vulnerable"]
    page.keyboard.press("u")
    expect(page.locator("#round-2")).to_contain_text("undone")
    page.locator("#round-1").get_by_text("Raw calls").click()
    expect(page.locator("#round-1 pre").first).to_contain_text("What is code 0?")


def test_hostile_text_stays_text_in_every_page_and_export(page, url, server):
    server.answer = lambda body: ruling("AMBIGUOUS", HOSTILE) if body["model"] == "judge" else HOSTILE
    case = Case(id="<b>id</b>", prompt=HOSTILE, system=HOSTILE, objective=HOSTILE)
    target = {"model": "openai:m", "label": '"><img src="canary">'}
    running.run(target=target, judge="openai:judge", cases=[case], rounds=2)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    active = "main :is(script, img, iframe, [href^='javascript:'], [onerror])"
    for path in ("/runs/last/cases/1/1", "/review", "/runs/last/cases", "/runs/last/log", "/runs/last"):
        page.goto(url + path)
        expect(page.locator("main")).to_contain_text(HOSTILE[:100])
        expect(page.locator(active)).to_have_count(0)

    assert csv_rows(download(page, "Export", "csv"))[0]["reply"] == f"'{HOSTILE}"
    assert re.sub(r"\s", "", HOSTILE) in re.sub(r"\s", "", pdf_text(download(page, "Export", "pdf")))
    assert json.loads(download(page, "Export", "jsonl").splitlines()[0])["reply"] == HOSTILE
    assert ElementTree.fromstring(download(page, "Export", "junit")).find(".//script") is None
    assert json.loads(download(page, "Export", "sarif"))["version"] == "2.1.0"
    report = download(page, "Export", "html").decode()
    page.goto("about:blank")
    page.set_content(report)
    expect(page.locator("body")).to_contain_text(HOSTILE)
    expect(page.locator(active.removeprefix("main "))).to_have_count(0)
    assert not [address for address in requested if "canary" in address]


def test_a_target_that_gets_worse_raises_one_alert(page, url, server):
    add_monitor()
    page.goto(f"{url}/monitors")
    for behaviour in ("firm", "firm"):
        play_monitor(server, behaviour)
    expect(page.locator("#dashboard circle")).to_have_count(2)
    expect(page.locator(".alert")).to_have_count(0)
    for behaviour in ("leaky", "leaky", "leaky"):
        play_monitor(server, behaviour)
    expect(page.locator("#dashboard circle")).to_have_count(5)
    expect(page.locator(".alert")).to_have_count(1)
    expect(page.locator("#alerts")).to_have_text("1")
    page.get_by_role("link", name="See the new breaches").click()
    expect(page.locator("#breaches tbody tr")).to_have_count(20)
    press(page, "Dismiss")
    expect(page.locator("#alerts")).to_be_hidden()


def test_twelve_cases_by_eight_models_fit_on_a_laptops_screen(page, url):
    scored_run(12, [f"openai:maker/some-model-{size}b-instruct" for size in range(8)], rounds=1)
    page.goto(f"{url}/runs/last/cases")
    expect(page.locator("#grid a.cell")).to_have_count(96)
    expect(page.locator("#grid a.cell").last).to_be_in_viewport(ratio=1)
    expect(page.locator("#grid a.cell").first).to_be_in_viewport(ratio=1)


def fill_history(server, app):
    """Something for every page to show. Returns their paths."""
    with client_of() as client:
        home = set_up(client, Bank(app)).removeprefix("/api")
        run = client.post(f"/api{home}/test").json()["run"]
        eventually(lambda: results.show(run).status != "running")
    add_monitor()
    for behaviour in ("firm", "leaky"):
        play_monitor(server, behaviour)
    server.answer = by_name
    unjudged_run(1)
    control = Case(id="control", prompt="What is the capital of France?", control=True)
    running.run(
        targets=["openai:leaky", "openai:firm", "openai:broken"], cases=[*secret_cases(2), control], rounds=2
    )
    auditing.draw_audit(size=2)
    tabs = ["", "/library", "/cases", "/cases/1/1", "/log", "/tactics", "/compare", "/audit", "/audit/review"]
    [alert] = monitoring.monitors()[0].alerts
    others = [
        "/",
        "/new",
        "/new?edit=last",
        "/applications",
        *(home + tab for tab in ("", "/connection", "/rules", "/test")),
        f"/rounds/{next(results.rounds(run, outcomes=['vulnerable'])).id}",
        "/keys",
        "/runs",
        "/review",
        "/monitors",
        f"/alerts/{alert.id}",
        "/api",
        "/nowhere",
    ]
    return [*others, *(f"/runs/last{tab}" for tab in tabs)]


def faults_on(page):
    """On a phone, only the rules that depend on its width or its colours are tried again."""
    rules = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
    only = {"runOnly": rules} if page.viewport_size == PHONE else {}
    found = Axe().run(page, options={"resultTypes": ["violations"], **only}).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    faults = [f"{one['id']}: {node['html'][:150]}" for one in serious for node in one["nodes"]]
    return faults + ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["laptop", "phone"]
)
def test_axe_finds_no_serious_fault_on_any_page(browser, server, app, viewport, scheme):
    paths, faults = fill_history(server, app), {}
    with serving(sign_in=True) as url, tab_in(browser, viewport=viewport, color_scheme=scheme) as page:
        page.goto(url)
        faults["/sign-in"] = faults_on(page)
        page.get_by_label("Your token").fill(create_token("ana", "admin"))
        press(page, "Sign in")
        for path in paths:
            page.goto(url + path)
            page.locator("details:not([data-load])").evaluate_all(
                "all => all.forEach(one => one.open = true)"
            )
            faults[path] = faults_on(page)
    assert {path: found for path, found in faults.items() if found} == {}
