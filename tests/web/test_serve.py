import signal
import socket

import httpx
import pytest

from bickerbench._results import history as results
from bickerbench._web.app import listen
from tests.support.browser import client_of, eventually
from tests.support.programs import spawn
from tests.support.web_runs import SECRET_CASE, hold_after


def test_a_connection_sends_short_answers_without_delay():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_taken_port_says_what_to_do(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.status == 2 and "is taken" in result.err and "bickerbench serve --port" in result.err


@pytest.mark.parametrize("words", [("--host", "0.0.0.0"), ("--host", ""), ("--allow-host", "bench.test")])
def test_a_shared_server_does_not_start_before_someone_has_a_token(cli, words):
    result = cli("serve", *words)
    assert result.status == 2 and "bickerbench token create" in result.err


@pytest.mark.parametrize("words", [("--port", "70000"), ("--allow-host", "https://a.test"), ("absent.yaml",)])
def test_bad_arguments_get_a_message(cli, words):
    result = cli("serve", *words)
    assert result.status == 2 and result.err.startswith("Error: ")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_can_be_resumed_after_the_server_ends(server, ending):
    release = hold_after(server, 2)
    with spawn("serve", "--port", 0) as process:
        try:
            url = process.stdout.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            request = {"targets": ["openai:firm"], **SECRET_CASE, "rounds": 5}
            httpx.post(f"{url}/api/runs", json=request, timeout=120, trust_env=False).raise_for_status()
            eventually(lambda: len(server.requests) == 3)
        finally:
            process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
    release.set()
    with client_of() as client:
        assert ">Resume<" in client.get("/runs/last").text.partition("<dialog")[0]
        client.post("/api/runs/last/resume")
        eventually(lambda: results.show().status == "finished")
    assert len(server.requests) == 6  # only the call in flight is repeated
