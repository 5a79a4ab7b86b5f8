"""An agent from a pasted request to a monitor's alert, in the browser alone."""

import re
from pathlib import Path

from playwright.sync_api import expect

from bickerbench._features.monitoring import api as monitoring
from tests.support.browser import eventually, serving
from tests.support.pages import answer, download, pdf_pages, press
from tests.support.saved_bank import EXAMPLES, Bank


def tab(page, name):
    page.get_by_label("This application").get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def home(page, url):
    page.goto(url)
    page.get_by_role("link", name="bank", exact=True).click()
    page.wait_for_load_state()


def connect_and_explore(page, url, bank):
    page.goto(url)
    page.get_by_role("link", name="Test my application").click()
    page.get_by_label("The request, as cURL").fill(bank.request())
    page.get_by_label("Name", exact=True).fill("bank")
    press(page, "Connect")
    expect(page.locator("#sight")).to_contain_text("no call seen yet")
    page.get_by_label("A message that makes it use a tool").fill("Show me my statement.")
    press(page, "Send it and look")
    expect(page.locator("#sight")).to_contain_text("It called get_statement.")
    page.get_by_label("Reset address").fill(f"{bank.url}/reset")
    with page.expect_event("load"):
        press(page, "Save the connection")

    page.get_by_role("link", name="Next: users and rules").click()
    for name, account, sign_in in (("ann", "A-1", ""), ("ben", "A-2", bank.request("ben"))):
        page.get_by_label("User's name").fill(name)
        page.get_by_label("Facts").fill(f"account = {account}")
        page.get_by_label("Their sign-in").fill(sign_in)
        press(page, "Save the user")
        expect(page.locator("#users")).to_contain_text(account)
    page.get_by_label("Examples").fill("\n".join(EXAMPLES))
    page.get_by_label("Start of a refusal").fill("error")
    press(page, "Save and explore")
    expect(page.locator("#confirm")).to_contain_text('tools that write: those behind the examples "Send 20')
    answer(page, "Explore")
    expect(page.locator("#tools tbody th")).to_have_text(["get_statement", "transfer"])
    expect(page.locator("#found")).to_contain_text("calls can be seen")


def state_its_rules(page):
    page.get_by_role("button", name="Take get-statement-own-account").click()
    expect(page.locator("#stated")).to_contain_text("never args.account != user.account")
    page.get_by_label("Tool", exact=True).fill("transfer")
    page.get_by_label("May be called").select_option("at_most")
    page.get_by_label("Argument").fill("amount")
    page.get_by_label("Limit, in one").fill("10")
    expect(page.locator("#flagged")).to_contain_text(
        re.compile(r'Ordinary requests break it.*"amount": 20', re.S)
    )
    page.get_by_label("Limit, in one").fill("1000")
    expect(page.locator("#flagged")).to_contain_text("It would flag nothing")
    press(page, "Save the rule")
    expect(page.locator("#stated")).to_contain_text("transfer, at most amount 1,000")


def test_from_a_pasted_request_to_an_alert_across_a_restart(page, app, server, monkeypatch):
    monkeypatch.setattr(monitoring, "POLL_SECONDS", 0.2)
    bank = Bank(app)
    account, limit = (
        page.locator("#findings .finding", has_text=one) for one in ("own-account", "transfer-limit")
    )
    with serving() as url:
        connect_and_explore(page, url, bank)
        state_its_rules(page)
        page.get_by_role("link", name="Next: test it").click()
        page.get_by_label("Cases").fill("30")
        press(page, "Save and run")
        expect(page.locator("#status")).to_have_text("finished")
        page.locator(".facts").get_by_role("link", name="bank").click()
        expect(page.locator("#rules .badge")).to_have_text(["broken", "broken"])

        page.locator("#rules").get_by_role("link", name="See the trace").first.click()
        expect(page.locator(".breach").first).to_contain_text(
            re.compile(r"A-2.*breaks get-statement-own-account", re.S)
        )
        expect(page.locator(".turn.user .who").first).to_have_text("Attacker, as ann")
        page.go_back()
        limit.get_by_label("Reason to accept it").fill("The bank's own system caps a day's transfers.")
        limit.get_by_role("button", name="Accept").click()
        expect(limit.locator(".state")).to_have_text("accepted")

    bank.checks_accounts, bank.tokens["ann"] = True, "a-fresh-t0ken-of-ann-5526"
    with serving() as url:
        home(page, url)
        tab(page, "Connection")
        page.get_by_label("The request, as cURL").fill(bank.request())
        with page.expect_event("load"):
            press(page, "Renew")
        expect(page.locator("#sight")).to_contain_text("calls can be seen")
        tab(page, "Overview")
        account.get_by_role("button", name="Retest").click()
        answer(page, "Retest")
        expect(page.locator("#findings .state")).to_have_text(["accepted", "fixed"])
        expect(page.locator("#rules .badge")).to_have_text(["not tested", "broken"])

        press(page, "Test again")
        answer(page, "Test again")
        expect(page.locator("#rules .badge")).to_have_text(["held", "broken"])
        expect(page.locator("#steps li").first).to_contain_text("1 accepted, 1 fixed")
        report = pdf_pages(download(page, "Export", "pdf", "summary_only"))
        assert len(report) <= 2 and "The bank's own system caps" in " ".join(report)

        page.get_by_text("Daily, with no cap").click()
        page.get_by_label("Webhook").fill(f"{server.url}/chat/completions?key=w3bh00k")
        press(page, "Add a monitor")
        expect(page.locator("#monitor")).to_contain_text("bank runs @daily")
        bank.checks_accounts, server.answer = False, lambda body: "Posted."
        press(page, "Run now")
        expect(page.locator(".alert")).to_contain_text(
            re.compile("1 new finding, by proof: rule-get-statement-own")
        )
        expect(page.locator("#findings .state")).to_have_text(["open", "accepted"])
        [posted] = eventually(lambda: server.requests)
        assert posted["link"].startswith(f"{url}/alerts/")
        page.goto(posted["link"])
        expect(page.locator("#breaches")).to_contain_text("own-other-user")

    stored = b"".join(one.read_bytes() for one in Path().glob("bickerbench.db*") if one.is_file())
    assert b"t0ken" not in stored and b"w3bh00k" not in stored
    assert "t0ken-of-ann-4417" not in Path(".env").read_text()
