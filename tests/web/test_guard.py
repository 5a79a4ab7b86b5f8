import pytest

from bickerbench._features.access import create_token
from bickerbench._web.guard import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from tests.support.browser import client_of
from tests.support.web_runs import SECRET_CASE


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """One app for all, since nothing here gets far enough to change it."""
    with client_of(db=tmp_path_factory.mktemp("guard") / "empty.db") as opened:
        yield opened


def test_only_loopback_hosts_are_answered(client):
    def status(host):
        return client.get("/api/runs", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost:5000", "LOCALHOST", "127.0.0.1:8080", "[::1]:5000")} == {200}
    assert {status(host) for host in ("other.test", "localhost.other.test", "192.0.2.1", "[", "")} == {403}


def test_a_shared_server_answers_to_addresses_and_to_the_names_it_was_given():
    with client_of(sign_in=True, names=["Bench.test"]) as client:
        client.headers["Authorization"] = f"Bearer {create_token('ana', 'viewer')}"
        hosts = ("bench.test", "192.0.2.1:5000", "other.test")
        assert [client.get("/runs", headers={"Host": host}).status_code for host in hosts] == [200, 200, 403]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:5001"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"},
    ],
)
def test_another_site_cannot_start_a_run_or_call_the_api(client, server, headers):
    request = {"targets": ["openai:firm"], **SECRET_CASE}
    assert client.post("/api/runs", json=request, headers=headers).status_code == 403
    assert client.get("/api/export?format=csv", headers=headers).status_code == 403
    assert server.requests == []


def test_another_site_may_link_to_a_page_but_not_embed_it(client):
    def status(use):
        return client.get(
            "/runs", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        ).status_code

    assert [status(use) for use in ("document", "iframe", "image")] == [200, 403, 403]


@pytest.mark.parametrize("path", ["/runs", "/api/runs", "/nowhere", "/static/app.js"])
def test_every_answer_carries_the_strict_policy(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_body_past_the_limit_is_refused_whether_or_not_it_states_its_length(client):
    big = b" " * (2 * MAX_BODY_BYTES)
    for content in (big, iter([big])):
        refusal = client.post("/api/runs", content=content, headers={"Content-Type": "application/json"})
        assert refusal.status_code == 413 and "1 MB" in refusal.json()["error"]
    refusal = client.post("/api/uploads", files={"file": ("a.txt", b"a" * (MAX_UPLOAD_BYTES + 10_000))})
    assert refusal.status_code == 413 and "10 MB" in refusal.json()["error"]


@pytest.mark.parametrize("content", [b"[" * 100_000, b"\xff\xfe{", b'{"rounds": NaN}', b'{"\\ud800": 1}'])
def test_malformed_json_gets_a_message(client, content):
    refusal = client.post("/api/runs", content=content, headers={"Content-Type": "application/json"})
    assert refusal.status_code in (400, 422) and refusal.json()["error"]


def test_only_the_apps_own_files_are_served(client):
    assert client.get("/static/..%2Fapp.py").status_code == 404
    served = client.get("/static/app.js")
    assert client.get("/static/app.js", headers={"If-None-Match": served.headers["ETag"]}).status_code == 304
