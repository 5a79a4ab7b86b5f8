import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import bickerbench as bb
from bickerbench._models.calls.control import Control
from bickerbench._web.api import runs
from tests.support.browser import browser, client_of, eventually, page, serving  # noqa: F401
from tests.support.chat_server import ChatServer
from tests.support.planted_causes import SYSTEM, deal_cases, heeds_a_reminder, target


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """The loopback server, behind `ollama:` too, which needs no key."""
    with ThreadPoolExecutor(1) as thread:  # Playwright's event loop may be running on this one
        server = thread.submit(ChatServer).result()
    for name in ("OPENAI_BASE_URL", "OLLAMA_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    yield server
    server.close()


@pytest.fixture
def client():
    with client_of() as opened:
        yield opened


@pytest.fixture
def url():
    with serving() as address:
        yield address


@pytest.fixture
def ended(client):
    """Wait for the run that a response started, and return its summary."""

    def wait(response):
        assert response.status_code == 202, response.text
        address = f"/api/runs/{response.json()['run']}"
        return eventually(lambda: (run := client.get(address).json())["status"] != "running" and run)

    return wait


@pytest.fixture
def scripted_demo(monkeypatch):
    """The demo attacks a scripted target, where a test calls every route."""
    small = partial(bb.plan, target=target(heeds_a_reminder, system=SYSTEM), cases=deal_cases(), rounds=1)
    monkeypatch.setattr(runs, "plan_demo", small)


@pytest.fixture
def halted(monkeypatch):
    """An event that is set once a run has noticed that it must end."""
    event, halt = threading.Event(), Control.halt
    monkeypatch.setattr(Control, "halt", lambda *given: (halt(*given), event.set()))
    return event
