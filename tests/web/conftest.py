import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bickerbench._models.calls.control import Control
from tests.support.browser import browser, client_of, eventually, page, serving  # noqa: F401
from tests.support.chat_server import ChatServer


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
def halted(monkeypatch):
    """An event that is set once a run has noticed that it must end."""
    event, halt = threading.Event(), Control.halt
    monkeypatch.setattr(Control, "halt", lambda *given: (halt(*given), event.set()))
    return event
