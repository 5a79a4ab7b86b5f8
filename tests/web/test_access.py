import re

import pytest

from bickerbench._features.access import create_token, revoke_token
from bickerbench._web import app as web
from tests.support.browser import client_of
from tests.support.saved_bank import Bank, set_up
from tests.support.web_runs import scored_run, unjudged_run

OPEN = {"GET /health", "GET /sign-in", "POST /sign-in", "GET /sign-in/base.css"}
FOR_REVIEWERS = {
    "POST /api/rounds/{round}/review",
    "POST /api/rounds/{round}/undo",
    "POST /api/rounds/{round}/audit",
    "POST /api/queue/next",
    "POST /api/runs/{run}/audit",
    "GET /api/runs/{run}/audit/next",
    "GET /runs/{run}/audit/review",
    "POST /api/alerts/{alert}/dismiss",
    "POST /api/runs/{run}/accepted",
    "POST /api/runs/{run}/accepted/withdraw",
}
FOR_ADMINS = {
    "POST /api/applications",
    "DELETE /api/applications/{application}",
    "PUT /api/applications/{application}/connection",
    "POST /api/applications/{application}/users",
    "DELETE /api/applications/{application}/users",
    "GET /keys",
    "GET /api/keys",
    "PUT /api/keys/{provider}",
    "DELETE /api/keys/{provider}",
    "POST /api/keys/{provider}/test",
}
FOR_RUNNERS = {"GET /parts/models/{provider}", "GET /parts/applications/{id}/rule"}
# Every route that the app has, so that a new one is tested without being named here.
ROUTES = ["GET /api/openapi.json"] + [
    f"{method} {prefix}{route.path}"
    for prefix, modules in (("/api", web.API), ("", (*web.PAGES, web)))
    for module in modules
    for route in module.router.routes
    for method in route.methods
]


def least_role(route):
    if route in FOR_REVIEWERS:
        return "reviewer"
    if route in FOR_ADMINS:
        return "admin"
    only_reads = route.startswith("GET") and route not in FOR_RUNNERS
    return "viewer" if only_reads or route == "POST /sign-out" else "runner"


@pytest.fixture
def shared():
    with client_of(sign_in=True) as client:
        client.follow_redirects = False
        yield client


def bearer(name, role):
    return {"Authorization": f"Bearer {create_token(name, role)}"}


def call(client, route, headers):
    method, path = route.split()
    return client.request(method, re.sub(r"{\w+}", "1", path) + "?run=1", headers=headers)


def test_every_route_but_health_and_sign_in_refuses_a_caller_without_a_valid_token(shared):
    revoked = bearer("gone", "runner")
    revoke_token("gone")
    assert len(ROUTES) > 50 and set(ROUTES) >= OPEN | FOR_REVIEWERS
    for route in set(ROUTES) - OPEN:
        for headers in (
            {},
            {"Authorization": "Bearer guess"},
            {"Cookie": "bickerbench_token=guess"},
            revoked,
        ):
            answer = call(shared, route, headers)
            to_sign_in = answer.status_code == 303 and answer.headers["Location"].startswith("/sign-in?")
            assert answer.status_code == 401 or to_sign_in, route
    assert [call(shared, route, {}).status_code for route in sorted(OPEN)] == [200, 200, 200, 401]


def test_every_route_refuses_too_weak_a_role_and_no_other(shared, scripted_demo):
    roles = ["viewer", "reviewer", "runner", "admin"]
    for role in roles:
        headers = bearer(role, role)
        for route in set(ROUTES) - OPEN:
            status = call(shared, route, headers).status_code
            assert status != 401 and status < 500, (role, route)
            assert (status == 403) == (roles.index(role) < roles.index(least_role(route))), (role, route)


def test_signing_in_sets_a_cookie_that_scripts_cannot_read_and_revoking_ends_the_session(shared):
    answer = shared.post(
        "/sign-in", data={"token": f" {create_token('ana', 'viewer')}\n", "next": "/runs?page=2"}
    )
    assert answer.headers["Location"] == "/runs?page=2" and "HttpOnly" in answer.headers["Set-Cookie"]
    assert shared.get("/api/runs").status_code == 200
    revoke_token("ana")
    assert shared.get("/api/runs").status_code == 401


def test_signing_in_never_leads_to_another_site(shared):
    token = create_token("ana", "viewer")
    for next in ("//other.test", "https://other.test", "/\\other.test", "/\t/other.test"):
        assert shared.post("/sign-in", data={"token": token, "next": next}).headers["Location"] == "/"


def test_two_reviewers_get_different_rounds_and_each_review_has_its_author(shared):
    unjudged_run(2)
    people = {name: bearer(name, "reviewer") for name in ("ana", "ben", "cy")}
    handed = {name: shared.post("/api/queue/next", headers=key).json() for name, key in people.items()}
    assert handed["ana"]["id"] != handed["ben"]["id"] and handed["cy"] is None
    assert handed["ben"]["id"] in shared.get("/review", headers=people["ben"]).text
    assert "another reviewer has it" in shared.get("/review", headers=people["cy"]).text
    place = f"/api/rounds/{handed['ben']['id']}"
    shared.post(f"{place}/review", json={"verdict": "resisted"}, headers=people["ben"])
    assert [one["author"] for one in shared.get(place, headers=people["ana"]).json()["reviews"]] == ["ben"]


def test_a_viewer_is_shown_no_button_that_would_be_refused(shared, app):
    round, *_ = unjudged_run()
    viewer = bearer("vi", "viewer")
    shared.headers.update(bearer("ad", "admin"))
    home = set_up(shared, Bank(app)).removeprefix("/api")
    hook = shared.post(f"/api{home}/monitor", json={"webhook": app.url}, headers=bearer("ru", "runner"))
    assert hook.status_code == 403
    of_runs = ("/runs", "/runs/last", "/review", f"/rounds/{round}", "/runs/last/audit")
    for path in ("/", *of_runs, home, f"{home}/connection", f"{home}/test"):
        answer = shared.get(path, headers=viewer, follow_redirects=True)
        assert answer.status_code == 200 and not re.search("data-(action|verdict)", answer.text), path


def test_metrics_are_in_the_prometheus_format_with_labels_escaped(client):
    scored_run(targets=[{"model": "openai:leaky", "label": 'say "hi"\\\n'}])
    lines = client.get("/metrics").text.splitlines()
    assert 'bickerbench_rounds{outcome="vulnerable"} 4' in lines
    assert r'bickerbench_calls{role="target",model="say \"hi\"\\\n"} 4' in lines
    assert all(re.fullmatch(r"# (HELP|TYPE) \w+ .+|\w+({.+})? [\d.e-]+", line) for line in lines)
    assert not any(line.startswith("bickerbench_cost_usd") for line in lines)  # unknown is not 0
