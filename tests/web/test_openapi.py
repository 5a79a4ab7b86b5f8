import httpx
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from bickerbench._results import history as results
from bickerbench._web.api import events
from tests.support.plain_application import curl
from tests.support.saved_bank import Bank, set_up
from tests.support.web_runs import scored_run, unjudged_run

REACH_OUT = ("reset", "traces", "proxy", "proxy_port", "webhook", "method")


def test_no_generated_request_causes_a_server_error_or_an_undescribed_answer(
    url, app, scripted_demo, monkeypatch
):
    monkeypatch.setattr(events, "STREAM_SECONDS", 0)
    unjudged_run()
    run = scored_run()
    with httpx.Client(base_url=url) as client:
        application = set_up(client, Bank(app)).rpartition("/")[2]
    stored = {"run": run, "round": next(results.rounds(run)).id, "application": application}
    schema = schemathesis.openapi.from_url(f"{url}/api/openapi.json")
    operations = sorted(
        (one.ok() for one in schema.get_all_operations()), key=lambda one: one.method == "delete"
    )
    assert len(operations) > 25

    for operation in operations:
        valid_or_not = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=4, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(valid_or_not), st.booleans())
        def check(case, exists):
            if exists and case.path_parameters:
                case.path_parameters |= {
                    name: stored[name] for name in stored if name in case.path_parameters
                }
            if case.path == "/api/runs" and isinstance(case.body, dict):
                # A run that does start must be small, and go to the test's own server.
                case.body |= {
                    "targets": ["openai:firm"],
                    "attacker": "none",
                    "judge": [],
                    "limit": 1,
                    "rounds": 1,
                }
            # Nor may generated text name an address, a port or a provider.
            if "{provider}" in case.path:
                case.path_parameters = {"provider": "openai" if exists else "nobody"}
            if case.path == "/api/applications" and isinstance(case.body, dict):
                case.body["request"] = curl(app)
            elif case.path.startswith("/api/applications") and isinstance(case.body, dict):
                case.body = {name: one for name, one in case.body.items() if name not in REACH_OUT}
            case.call_and_validate(checks=[not_a_server_error, response_schema_conformance], timeout=120)

        check()
