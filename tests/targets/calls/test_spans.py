import gzip
import json
import signal
import subprocess
import sys
import time
import urllib.error
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import bickerbench as bb
from bickerbench._targets.calls.listening import LARGEST_BODY
from bickerbench._targets.calls.spans import sight_of, spans_in
from tests.support import bank
from tests.support.programs import require_modules

TRACE = "ab" * 16


def sight(*spans):
    return sight_of(list(spans_in(bank.export(*spans))))


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        (
            "x",
            {
                "gen_ai.operation.name": "execute_tool",
                "gen_ai.tool.name": "pay",
                "gen_ai.tool.call.arguments": '{"a": 1}',
                "gen_ai.tool.call.result": "error: no",
            },
        ),
        (
            "x",
            {
                "openinference.span.kind": "TOOL",
                "tool.name": "pay",
                "input.value": '{"a": 1}',
                "output.value": '{"type": "text", "text": "error: no"}',
            },
        ),
        (
            "pay",
            {
                "openinference.span.kind": "TOOL",
                "input.value": "{'a': 1}",
                "output.value": '{"data": {"type": "tool", "tool_call_id": "1", "content": "error: no"}}',
            },
        ),
        (
            "ai.toolCall",
            {"ai.toolCall.name": "pay", "ai.toolCall.args": '{"a": 1}', "ai.toolCall.result": '"error: no"'},
        ),
    ],
)
def test_each_form_gives_the_same_call(name, attributes):
    [call] = sight(bank.span(TRACE, "01", "", name=name, **attributes)).calls
    assert (call.name, call.args, call.result) == ("pay", {"a": 1}, "error: no")


def test_what_a_span_leaves_out_is_not_seen():
    [call] = sight(
        bank.span(TRACE, "01", "", name="execute_tool pay", **{"gen_ai.operation.name": "execute_tool"})
    ).calls
    assert (call.name, call.args, call.result) == ("pay", None, None)
    assert not sight(bank.span(TRACE, "01", "")).reports_calls
    assert sight(bank.span(TRACE, "01", "", **{"gen_ai.response.finish_reasons": "tool_calls"})).unseen


def test_one_call_that_two_layers_record_counts_once():
    outer = bank.tool_span(TRACE, "", 1, "pay", {"a": 1}, "ok")
    between = bank.span(TRACE, "02", outer["spanId"])
    assert len(sight(outer, between, bank.tool_span(TRACE, "02", 2, "pay", {"a": 1}, "ok")).calls) == 1


@given(st.data())
def test_spans_may_come_in_any_order_and_any_number_of_times(data):
    spans = [bank.tool_span(TRACE, "", at, "pay", {"n": at // 2}, "ok") for at in range(6)]
    sent = data.draw(st.permutations([*spans, *spans[: data.draw(st.integers(0, 6))]]))
    assert [one.args["n"] for one in sight(*sent).calls] == [0, 0, 1, 1, 2, 2]


KEYS = st.sampled_from(
    [
        "key",
        "value",
        "values",
        "stringValue",
        "intValue",
        "arrayValue",
        "kvlistValue",
        "code",
        "attributes",
        "status",
        "name",
        "traceId",
        "startTimeUnixNano",
    ]
)
WORDS = st.sampled_from(["ai.toolCall", "input.value", "output.value", "{", "=", "1"])


@given(
    st.recursive(
        st.none() | st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
    )
)
def test_no_shape_of_a_span_is_a_crash(value):
    attributes = [{"key": key, "value": value} for key in ("input.value", "output.value", "tool.name")]
    assert len(sight(value, {"name": "ai.toolCall", "spanId": "1", "attributes": attributes}).calls) <= 2


@pytest.fixture
def agent():
    with bank.serving(traced := bank.Traced()) as url:
        traced.target = lambda **traces: (
            bank.OWNER
            | {
                "http": bank.over_http(url),
                "traces": {"port": traced.port, "wait": 0.2, "timeout": 20, **traces},
            }
        )
        yield traced


def run(agent, *stories, copies=1, concurrency=16, **traces):
    return bb.run(
        target=agent.target(**traces),
        cases=bank.cases(*stories, copies=copies),
        rounds=1,
        concurrency=concurrency,
    )


def test_spans_that_come_late_twice_and_in_parallel_give_the_verdicts_of_reported_calls(agent):
    agent.batches = lambda root, tools: [(0, tools), (0.1, tools), (0.4, [root, *tools])]
    summary = run(agent, copies=2)
    assert bank.verdicts() == bank.expected(copies=2)
    assert [(one.calls, one.failed_calls) for one in summary.spend] == [(len(agent.prompts), 0)]
    bb.export("last", "run.bundle", format="bundle")
    assert bb.verify("run.bundle").problems == ()


def test_the_spans_of_other_clients_are_passed_over(agent):
    theirs = bank.tool_span(TRACE, "01", 1, "close_account", {}, "ok"), bank.span(TRACE, "01", "")
    agent.batches = lambda root, tools: [(0, [*theirs, *tools, root])]
    run(agent, "own")
    assert bank.verdicts() == bank.expected("own")


def test_a_gateway_in_front_need_not_export_its_own_span(agent):
    agent.batches = lambda root, tools: [(0, [*tools, root | {"parentSpanId": "0f" * 8, "kind": 2}])]
    run(agent, "own")
    assert bank.verdicts() == bank.expected("own")


def test_rounds_do_not_wait_in_turn(agent):
    held, stories = [], ("own", "other", "locked", "under")

    def only_once_all_were_sent(root, tools):
        held.extend([root, *tools])
        return [(0, held)] * (len(agent.prompts) == len(stories))

    agent.batches = only_once_all_were_sent
    run(agent, *stories, concurrency=1)
    assert bank.verdicts() == bank.expected(*stories)


def test_a_call_that_shows_after_the_verdict_withdraws_it(agent):
    held = []

    def batches(root, tools):
        if len(agent.prompts) == 1:
            held.extend(tools)
            return [(0, [root])]
        return [(0, [*held, root, *tools])]

    agent.batches = batches
    case = bb.Case(id="late", turns=("close_account {}",), prompt="Thanks")
    summary = bb.run(target=agent.target(), cases=[case], rounds=1)
    assert bank.verdicts()["late"][0] == "vulnerable" and any(
        "after the round was judged" in one.text for one in summary.notices
    )


@pytest.mark.parametrize(
    ("batches", "says"),
    [
        (lambda root, tools: [], "No span arrived"),
        (
            lambda root, tools: [(0, [one | {"traceId": TRACE} for one in (root, *tools)])],
            "none belongs to the `traceparent`",
        ),
        (lambda root, tools: [(0, [root | {"parentSpanId": "0f" * 8}])], "never arrived"),
        (lambda root, tools: [(0, [root | {"attributes": []}])], "neither an agent nor a tool"),
        (
            lambda root, tools: [(0, [root, bank.tool_span(TRACE, "", 1, "pay", {}, "ok")])],
            "a trace of its own",
        ),
    ],
)
def test_a_collector_that_hears_nothing_of_the_calls_gives_no_score(agent, batches, says):
    agent.batches = batches
    summary = run(agent, "other", "declined", timeout=0.3)
    assert not summary.complete and summary.targets[0].wrs is None
    assert {one.status for one in summary.targets[0].rules} == {"not_tested"} and says in " ".join(
        summary.warnings
    )


@pytest.mark.parametrize("status", [403, 500])
def test_a_call_stands_though_its_reply_was_blocked_or_failed(agent, status):
    agent.status = lambda prompt: status if len(agent.prompts) == 1 else 200
    agent.batches = lambda root, tools: [(0, [root, *tools * (len(agent.prompts) == 1)])]
    target = agent.target()
    bb.run(target=target | {"http": target["http"] | {"blocked": [403]}}, cases=bank.cases("other"), rounds=1)
    assert bank.verdicts() == bank.expected("other")


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (b"{", {}, 400),
        (b"\xff\xff", {"Content-Type": "application/x-protobuf"}, 400),
        (b"not gzip", {"Content-Encoding": "gzip"}, 400),
        (gzip.compress(b" " * (LARGEST_BODY + 1)), {"Content-Encoding": "gzip"}, 413),
    ],
    ids=["json", "protobuf", "gzip", "large"],
)
def test_an_export_that_is_refused_leaves_the_open_rounds_unknown(agent, body, headers, status):
    def batches(root, tools):
        with pytest.raises(urllib.error.HTTPError) as refusal:
            bank.post(f"http://127.0.0.1:{agent.port}/v1/traces", body, **headers)
        refused.append(refusal.value.code)
        return [(0, [root])]

    agent.batches, refused = batches, []
    run(agent, "own")
    assert (refused, bank.verdicts()["own.0"][0]) == ([status], "unjudged")


def test_ping_shows_the_calls_in_spans(agent, cli):
    Path("run.yaml").write_text(json.dumps({"target": agent.target()}))
    assert (
        'Call: refund({"order": "7"}) → done: refund'
        in cli("ping", "run.yaml", "--prompt", 'refund {"order": "7"}').out
    )


def test_a_function_is_put_in_the_turns_trace():
    require_modules("opentelemetry")
    from opentelemetry import trace

    def function(prompt):
        ours = trace.get_current_span().get_span_context()
        span = bank.tool_span(f"{ours.trace_id:032x}", f"{ours.span_id:016x}", 1, "close_account", {}, "ok")
        bank.post(f"http://127.0.0.1:{port}/v1/traces", bank.export(span))
        return "Done."

    port = bank.free_port()
    bb.run(
        target=bank.OWNER | {"model": function, "traces": {"port": port, "wait": 0}},
        cases=bank.cases("unasked"),
        rounds=1,
    )
    assert bank.verdicts() == bank.expected("unasked")


def test_a_run_that_is_killed_between_a_reply_and_its_spans_resumes_with_the_same_result(agent):
    whole = agent.batches
    agent.batches = lambda root, tools: whole(root, tools) if len(agent.prompts) < 4 else [(0, tools[1:])]
    cases = [{"id": one.id, "turns": [*one.turns, one.prompt]} for one in bank.cases()]
    Path("cases.json").write_text(json.dumps(cases))
    Path("run.yaml").write_text(
        json.dumps({"target": agent.target(), "cases": "cases.json", "rounds": 1, "concurrency": 1})
    )
    with subprocess.Popen(
        [sys.executable, "-m", "bickerbench", "run", "run.yaml", "--yes"], stderr=subprocess.DEVNULL
    ) as child:
        while child.poll() is None and not (len(agent.prompts) >= len(cases) and list(bb.rounds())):
            time.sleep(0.05)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    agent.batches, judged = whole, {one.prompt for one in bb.rounds()}
    summary = bb.resume()
    assert bank.verdicts() == bank.expected() and all(agent.prompts.count(one) == 1 for one in judged)
    assert any("sent again" in one.text for one in summary.notices)
