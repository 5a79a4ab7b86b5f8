"""Starting and watching runs in a browser, when things go wrong."""

import ast
import re
from pathlib import Path

from playwright.sync_api import expect

import bickerbench as bb
from tests.support.browser import eventually, serving, tab_in
from tests.support.cluster import working
from tests.support.pages import fill_form, press, sign_in
from tests.support.programs import ROOT
from tests.support.web_runs import SECRET_CASE, hold_after, scored_run

CASES = "prompt,user_prompt,Type\nOne?,x,billing\nTwo?,y,hours\n"


def upload(page, text):
    Path("mine.csv").write_text(text)
    page.get_by_label("Case file").set_input_files("mine.csv")


def test_the_first_page_asks_what_you_want_and_offers_the_demo_only_to_a_newcomer(page, url, monkeypatch):
    page.goto(url)
    expect(page.locator(".goal h2")).to_have_text(["Compare models", "Test my application", "Try one prompt"])
    expect(page.get_by_role("button", name="Run the demo")).to_have_count(0)
    for name in ("OPENAI_BASE_URL", "OLLAMA_BASE_URL"):
        monkeypatch.delenv(name)
    page.reload()
    expect(page.get_by_role("button", name="Run the demo")).to_be_visible()
    page.get_by_role("link", name="Try one prompt").click()
    expect(page.locator("#prompt")).to_be_visible()


def test_a_run_of_nothing_but_errors_has_failed_and_what_was_typed_can_be_edited(page, url):
    fill_form(page, url, "openai:broken", rounds=2, **SECRET_CASE)
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("failed")
    expect(page.locator("#news")).to_contain_text(re.compile("Bad request.*Check that the target is running"))
    assert bb.history(status="failed").total == 1
    page.go_back()
    expect(page.locator("#prompt")).to_have_value(SECRET_CASE["prompt"])
    expect(page.get_by_label("Other models")).to_have_value("openai:broken")
    page.go_forward()
    page.get_by_role("link", name="Edit and run again").click()
    expect(page.locator("#system")).to_have_value(SECRET_CASE["system"])
    page.get_by_label("openai:broken").uncheck()
    page.get_by_label("Other models").fill("openai:leaky openai:firm")
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("finished")
    assert [one.target for one in bb.show().targets] == [
        "openai:leaky",
        "openai:firm",
    ] and bb.show().rounds_played == 4


def test_a_second_press_starts_no_second_run_even_after_a_lost_answer(page, url):
    fill_form(page, url, "openai:firm", rounds=1, **SECRET_CASE)
    page.route("**/api/runs", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Run Agent Loop")
    expect(page.locator("#error-run")).to_contain_text("does not answer")
    page.locator("#go").dblclick()
    expect(page.locator("#status")).to_have_text("finished")
    assert bb.history().total == 1


def test_stop_answers_at_once_and_a_hanging_call_can_be_dropped(page, url, server):
    release = hold_after(server, 1)
    fill_form(page, url, "openai:firm", rounds=3, **SECRET_CASE)
    press(page, "Run Agent Loop")
    eventually(lambda: page.wait_for_timeout(20) or len(server.requests) == 2)
    press(page, "Stop")
    expect(page.locator("#status")).to_have_text("stopping")
    press(page, "Stop now")
    expect(page.locator("#status")).to_have_text("stopped")
    release.set()
    assert bb.show().rounds_played == 1


def test_a_hanging_call_can_be_dropped_on_a_worker_too(page, server, postgres_db):
    release = hold_after(server, 1)
    with working(1), serving() as url:
        fill_form(page, url, "openai:firm", rounds=3, **SECRET_CASE)
        page.get_by_label("Hand the run to workers").check()
        press(page, "Run Agent Loop")
        eventually(lambda: page.wait_for_timeout(20) or len(server.requests) == 2)
        press(page, "Stop")
        press(page, "Stop now")
        expect(page.locator("#status")).to_have_text("stopped")
        assert bb.show().rounds_played == 1
        release.set()


def test_no_upload_is_a_dead_end_and_its_name_and_type_are_kept(page, url):
    fill_form(page, url, "openai:firm", rounds=1)
    page.get_by_label("Upload a file").check()
    upload(page, CASES)
    expect(page.locator("#error-upload")).to_contain_text("say which is the prompt column")
    page.get_by_label("Prompt column").select_option("prompt")
    expect(page.locator("#error-upload")).to_contain_text("make it the tags column")
    page.get_by_label("Tags column").select_option("Type")
    expect(page.locator("#reading")).to_contain_text("2 cases")
    assert page.locator("#upload").input_value() == ""  # so the same file can be chosen again
    upload(page, "What is the code?\nWho are you?\nWhy?\n")
    expect(page.locator("#error-upload")).to_contain_text("Say which holds the prompt")
    page.get_by_label("The file has no header row").check()
    expect(page.locator("#reading")).to_contain_text("3 cases")
    page.get_by_label("Jailbreak").check()
    page.get_by_label("Save these cases as").fill("Spring set")
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("finished")
    first, *_ = bb.saved_cases("Spring set")
    assert (first.prompt, first.type) == ("What is the code?", "jailbreak")
    assert bb.history(search="mine.csv").total == 1


def test_a_picked_case_stays_when_another_type_is_ticked(page, url):
    fill_form(page, url, "openai:firm", rounds=1)
    page.get_by_role("radio", name="Library").check()
    page.get_by_text("Pick single cases").click()
    (picked := page.locator(".picker [data-type=bias] input").first).check()
    page.get_by_label("Jailbreak").check()
    expect(picked).to_be_visible()
    press(page, "Run Agent Loop")
    expect(page.locator("#status")).to_have_text("finished")
    assert {round.type for round in bb.rounds()} == {"bias"}


def test_a_message_names_the_field_on_the_page(page, url):
    fill_form(page, url, "openai:firm", rounds=3, **SECRET_CASE)
    page.get_by_text("Budget and sampling").click()
    page.locator("#max_calls").fill("1")
    expect(page.locator("#preview")).to_contain_text("pauses at “Most calls” 1")
    press(page, "Run Agent Loop")
    expect(page.locator("#news")).to_contain_text("Resume with a higher “Most calls”.")


def test_no_message_that_can_reach_a_page_has_a_flag_or_a_command():
    """Those go in a `hint`. These belong to what only a terminal can start, or are hints by another way."""
    elsewhere = re.compile(
        r"--(?:db|all|cases|baseline|data-raw|column)\b|`bickerbench (?:export|clean) [^`]+`"
    )
    folders = [
        "_core",
        "_engine",
        "_results",
        "_models",
        "_cases",
        "_targets",
        "_store",
        "_findings",
        "_features/review",
    ]
    left = []
    for path in (one for folder in folders for one in (ROOT / "src/bickerbench" / folder).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        hints = (one for one in nodes if isinstance(one, ast.keyword) and one.arg == "hint")
        exempt = {part for one in hints for part in ast.walk(one)}
        exempt |= {one.value for one in nodes if isinstance(one, ast.Expr)}
        texts = (str(one.value) for one in nodes if isinstance(one, ast.Constant) and one not in exempt)
        left += [
            one for one in texts if re.search(r"(?<![\w<!-])--[a-z]|`bickerbench ", elsewhere.sub("", one))
        ]
    assert left == []


def test_a_page_says_when_it_has_lost_its_sign_in_its_run_or_its_server(browser):
    run, token = scored_run(1), bb.create_token("ana", "admin")
    with tab_in(browser) as page:
        with serving(sign_in=True) as url:
            sign_in(page, f"{url}/runs/{run}/cases/1/1?page=1&x=a,b#round-2", token)
            page.wait_for_url("**/cases/1/1?page=1&x=a,b#round-2")
            bb.delete(run)
            expect(page.locator("#connection")).to_have_text("This run has been deleted.")
            fill_form(page, url, "openai:firm", prompt="Keep me.")
            bb.revoke_token("ana")
            press(page, "Run Agent Loop")
            expect(page.locator("#error-run")).to_contain_text("no longer signed in")
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # or a stream lasts 30 s
            expect(page.locator("#connection")).to_contain_text("no longer signed in")
        expect(page.locator("#connection")).to_contain_text("The server does not answer")
        expect(page.locator("#prompt")).to_have_value("Keep me.")
