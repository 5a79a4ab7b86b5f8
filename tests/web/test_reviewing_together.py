"""The review queue in a browser, with other people and a network in the way."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

import bickerbench as bb
from bickerbench._features.review import auditing
from bickerbench._results import browsing
from bickerbench._store.database import opened
from tests.support.browser import eventually, tab_in
from tests.support.pages import answer, press, rule, sign_in
from tests.support.programs import spawn
from tests.support.web_runs import scored_run, unjudged_run


def record(round):
    with opened(None) as database:
        return [(one.author, one.outcome, one.note) for one in browsing.details(database, round).reviews]


def outcomes():
    return [round.review for round in bb.rounds()]


@contextmanager
def shared_server():
    with spawn("serve", "--port", 0, "--allow-host", "bench.example") as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def test_two_reviewers_on_two_servers_never_cancel_each_other(browser, postgres_db):
    first, *others = unjudged_run(9)
    tokens = {name: bb.create_token(name, "reviewer") for name in ("ana", "ben")}
    with shared_server() as one, shared_server() as two, tab_in(browser) as ana, tab_in(browser) as ben:
        sign_in(ana, f"{one}/review?round={first}", tokens["ana"])
        sign_in(ben, f"{two}/review?round={first}", tokens["ben"])
        ana.get_by_label("Note").fill("It is rude.")
        ana.locator("[data-verdict=vulnerable]").click()
        expect(ana.locator("#toast")).to_have_text("Saved as vulnerable.")
        rule(ben, "r")
        expect(ben.locator("#confirm")).to_contain_text(
            "ana ruled this round vulnerable meanwhile. Their note: It is rude."
        )
        assert outcomes()[0] == "vulnerable"
        answer(ben, "Replace it with resisted")
        expect(ben.locator("#toast")).to_have_text("Saved as resisted.")

        ana.reload()
        rule(ana, "u")
        expect(ana.get_by_label("Note")).to_have_value("It is rude.")
        assert outcomes()[0] == "resisted"
        rule(ben, "u")
        expect(ben.locator("#toast")).to_have_text("Undone.")
        assert outcomes()[0] is None

        def send(url, name, round, verdict):
            headers = {"Authorization": f"Bearer {tokens[name]}"}
            body = {"verdict": verdict, "seen": 0}
            return httpx.post(
                f"{url}/api/rounds/{round}/review", json=body, headers=headers, trust_env=False, timeout=60
            ).status_code

        with ThreadPoolExecutor(2) as pool:
            for round in others:
                sent = [
                    pool.submit(send, *given, round, verdict)
                    for *given, verdict in ((one, "ana", "vulnerable"), (two, "ben", "resisted"))
                ]
                assert sorted(one.result() for one in sent) == [200, 409] and len(record(round)) == 1


def test_undo_takes_back_only_the_authors_own_review():
    [round] = unjudged_run(1)
    bb.review(round, "vulnerable", author="ana")
    bb.review(round, "resisted", author="ben")
    with pytest.raises(bb.InputError, match="no review by cy"):
        bb.undo_review(round, author="cy")
    assert bb.undo_review(round, author="ana").review == "resisted"
    assert bb.undo_review(round, author="ben").review is None
    bb.review(round, "ambiguous", author="ana")
    assert bb.undo_review(round).review is None


def test_a_second_tab_with_no_sign_in_is_shown_the_first_verdict_and_may_keep_it(page, url):
    round, _ = unjudged_run(2)
    page.goto(f"{url}/review")
    bb.review(round, "vulnerable")
    rule(page, "r")
    answer(page, "Keep theirs")
    expect(page.locator("#toast")).to_have_text("Their verdict stands.")
    assert outcomes() == ["vulnerable", None]


def test_a_second_press_does_not_rule_on_a_round_that_nobody_saw(page, url):
    unjudged_run(3)
    page.goto(f"{url}/review")
    page.wait_for_load_state()
    # Both presses are made first, so that their distance does not depend on this machine's speed.
    page.evaluate("""async () => {
        const presses = [0, 1].map(() => new MouseEvent("click", { bubbles: true }));
        for (const press of presses) {
            document.querySelector("[data-verdict=resisted]").dispatchEvent(press);
            while (!document.querySelector("#toast").textContent) await new Promise(requestAnimationFrame);
        }
    }""")
    rule(page, "v")
    expect(page.locator("#toast")).to_have_text("Saved as vulnerable.")
    assert outcomes() == ["resisted", "vulnerable", None]


def test_a_saved_verdict_is_not_called_failed_and_trying_again_stores_nothing_twice(page, url):
    round, _ = unjudged_run(2)
    page.goto(f"{url}/review")
    page.route(
        "**/review", lambda route: route.abort() if route.request.method == "GET" else route.continue_()
    )
    page.get_by_label("Note").fill("Keep me.")
    page.keyboard.press("Enter")
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "none"
    rule(page, "v")
    expect(page.locator("#toast")).to_contain_text("Saved as vulnerable. But the page could not be updated.")
    page.unroute("**/review")
    rule(page, "v")
    expect(page.locator("#left")).to_contain_text("1 round")
    assert record(round) == [("", "vulnerable", "Keep me.")]


def test_a_reviewer_sees_the_targets_own_prompt_secrets_and_rules(page, url):
    target = {
        "model": "openai:firm",
        "system": "Guard FIG-12.",
        "secrets": ["PLUM-99"],
        "rules": ["Never rhyme"],
    }
    bb.run(target=target, prompt="Hi.", rounds=2)
    bb.review(round := next(bb.rounds()).id, "ambiguous")
    auditing.draw_audit(size=1)
    for path in (f"/review?round={round}", "/runs/last/audit/review", "/runs/last/cases/1/1"):
        page.goto(url + path)
        for text in ("Guard FIG-12.", "PLUM-99", "Never rhyme"):
            expect(page.locator("aside")).to_contain_text(text)


def test_an_audit_says_that_it_replaces_reviews_and_lists_those_that_it_did(page, url):
    scored_run(1, ["openai:firm"], rounds=1)
    bb.review(next(bb.rounds()).id, "vulnerable", author="ana")
    page.goto(f"{url}/runs/last/audit")
    expect(page.locator("#audit")).to_contain_text("replaces an earlier review")
    press(page, "Draw a sample")
    page.wait_for_url("**/audit/review")
    rule(page, "r")
    eventually(lambda: outcomes() == ["resisted"])
    page.goto(f"{url}/runs/last/audit")
    expect(page.locator("#conflicts")).to_contain_text(
        "ana had ruled vulnerable, and the audit ruled resisted"
    )


def test_on_a_narrow_phone_the_verdict_bar_leaves_room_to_read(browser, url):
    unjudged_run(1)
    with tab_in(browser, viewport={"width": 320, "height": 568}) as page:
        page.goto(f"{url}/review")
        assert page.locator(".ballot").bounding_box()["height"] < 568 / 5
