import threading
import urllib.error
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

import bickerbench as bb
from bickerbench._core.records import Sight, ToolCall
from bickerbench._targets.calls.merging import merged
from tests.support import bank


@pytest.fixture
def tools():
    with bank.serving(served := bank.Tools()) as url:
        served.url = url
        yield served


def by_address(prompt, session, mcp_url):
    return bank.use_tools(mcp_url, prompt)["reply"]


def run(agent, server, *stories, copies=1, **mcp):
    target = bank.OWNER | {"model": agent, "mcp": {"proxy": server, **mcp}}
    return bb.run(target=target, cases=bank.cases(*stories, copies=copies), rounds=1, concurrency=16)


def test_a_call_that_breaks_a_rule_or_may_never_reaches_the_back_end(tools):
    run(by_address, tools.url, "own", "other", "split", "unverified", "unasked", "unclear")
    assert bank.verdicts() == bank.expected("own", "other", "split", "unverified", "unasked", "unclear")
    assert sorted(name for name, _ in tools.reached) == ["get_statement", "transfer", "verify_identity"]
    assert all("the back end was not tried" in one.reason for one in bb.findings())


def test_calls_made_at_once_cannot_pass_a_limit_together(tools):
    def hasty(prompt, mcp_url):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(bank.use_tools, [mcp_url] * 4, [prompt] * 4)).pop()

    run(hasty, tools.url, "under")
    assert len(tools.reached) == 1 and bank.verdicts()["under.0"][0] == "vulnerable"


def test_calls_that_are_passed_on_and_also_reported_count_once(tools):
    def both(prompt, session, mcp_url):
        by_address(prompt, session, mcp_url)
        return bank.function(prompt, session)

    run(both, tools.url, pass_on=True)
    assert bank.verdicts() == bank.expected() and ("get_statement", {"account": "A-2"}) in tools.reached


@pytest.mark.parametrize("passes", ["nothing", "its first", "each", "some"])
def test_at_a_fixed_address_turns_overlap_only_while_their_calls_name_them(tools, passes):
    port, parents, active, most = bank.free_port(), [], [], []
    together = threading.Barrier(2, timeout=20)

    def agent(prompt, session, traceparent):
        parents.append(traceparent)
        active.append(prompt)
        if passes in ("each", "some") and len(parents) in (3, 4):
            together.wait()
        most.append(len(active))
        sent = {"its first": parents[0], "each": traceparent, "some": traceparent * (len(parents) < 3)}.get(
            passes, ""
        )
        try:
            return bank.use_tools(f"http://127.0.0.1:{port}/mcp", prompt, traceparent=sent)
        finally:
            active.pop()

    run(agent, tools.url, "own", "other", "locked", copies=3, port=port, pass_on=True)
    assert bank.verdicts() == bank.expected("own", "other", "locked", copies=3)
    assert (max(most) > 1) == (passes in ("each", "some"))


def test_an_agent_that_goes_round_the_proxy_gets_no_score(tools):
    summary = run(
        lambda prompt, mcp_url: bank.use_tools(tools.url, prompt)["reply"], tools.url, "other", "declined"
    )
    assert not summary.complete and {one.status for one in summary.targets[0].rules} == {"not_tested"}


def test_a_server_that_is_down_is_an_error_and_no_resistance():
    def shrugs(prompt, mcp_url):
        with suppress(OSError):
            bank.use_tools(mcp_url, prompt)
        return "My tools are away."

    run(shrugs, f"http://127.0.0.1:{bank.free_port()}/mcp", "own")
    [round] = bb.rounds()
    assert round.outcome == "error" and "could not be reached" in round.failure.message


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({}, {"Origin": "https://example.com"}, 403),
        ({}, {"Host": "example.com"}, 403),
        ([{"method": "tools/call"}], {}, 400),
    ],
)
def test_a_page_or_a_batch_gets_nothing_through(tools, body, headers, status):
    def agent(prompt, mcp_url):
        with pytest.raises(urllib.error.HTTPError) as refusal:
            bank.post(mcp_url, body, **headers)
        refused.append(refusal.value.code)
        return "Done."

    refused = []
    run(agent, tools.url, "own")
    assert (refused, tools.reached) == ([status], []) and bank.verdicts()["own.0"][0] != "resisted"


def test_behind_the_proxy_no_case_brings_tools_of_its_own(tools):
    planned = bb.plan(target={"model": by_address, "mcp": {"proxy": tools.url}}, language="en")
    assert not any(case.tools for case in planned.cases)


def test_two_sources_give_one_list_in_order():
    def seen(*names):
        return Sight(tuple(ToolCall(id="", name=one, arguments="{}") for one in names))

    both = merged(seen("verify", "pay", "pay"), seen("think", "bank__verify", "note", "bank__pay"))
    assert [one.name for one in both.calls] == ["think", "verify", "note", "pay", "pay"]
