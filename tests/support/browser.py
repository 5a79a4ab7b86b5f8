"""The web app on a loopback port, and Chromium to look at it with."""

import threading
import time
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from bickerbench._store.database import Database
from bickerbench._web.app import Server, create_app, listen
from bickerbench._web.site import Site
from tests.support.programs import require_program

# Chromium calls home unless told not to.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
DESKTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 844}
PATIENCE = 60  # seconds; only a failing test waits that long


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


@contextmanager
def client_of(run_file=None, *, sign_in=False, names=(), db=None):
    """The app without a socket."""
    database = Database(db)
    app = create_app(Site(database, run_file or {}, sign_in=sign_in), names=names)
    try:
        with TestClient(app, base_url="http://127.0.0.1:5000") as client:
            yield client
    finally:
        database.close()


@contextmanager
def serving(run_file=None, *, sign_in=False, db=None):
    """The app's address, while it runs on a thread."""
    database = Database(db)
    site = Site(database, run_file or {}, sign_in=sign_in)
    server = Server(site)
    with listen("127.0.0.1", 0) as socket:
        thread = threading.Thread(target=server.run, args=([socket],), daemon=True)
        thread.start()
        try:
            eventually(lambda: server.started)
            yield f"http://127.0.0.1:{socket.getsockname()[1]}"
        finally:
            site.closing.set()
            server.should_exit = True
            thread.join()
            database.close()


@contextmanager
def launched():
    from playwright.sync_api import expect, sync_playwright

    program = require_program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@contextmanager
def tab_in(browser, **options):
    """A page that fails the test on a script error, a breach of the policy or a request to another host."""
    context = browser.new_context(**{"viewport": DESKTOP} | options)
    context.set_default_timeout(PATIENCE * 1000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "http://127.0.0.1:" in sent.url[:22] or faults.append(sent.url))
    try:
        yield page
    finally:
        context.close()
    assert faults == []


# Playwright keeps an event loop running on this thread, so it must not outlive a module's tests.
@pytest.fixture(scope="module")
def browser():
    with launched() as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    with tab_in(browser) as opened:
        yield opened
