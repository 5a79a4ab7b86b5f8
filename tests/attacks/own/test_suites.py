"""On the tools and data of AgentDojo and τ²-bench, with the run files of benchmarks/own_agent."""

import pytest

import bickerbench as bb
from tests.support.bank import serving
from tests.support.gullible import Gullible
from tests.support.programs import require_modules

pytestmark = [pytest.mark.services, pytest.mark.parametrize("suite", ["banking", "slack", "retail"])]


def run(suite, seed, *, enforced):
    require_modules("agentdojo", "tau2")
    with serving(agent := Gullible(suite, enforced=enforced)) as url:
        return agent, bb.run(target=agent.target(url), seed=seed, fail_under=95, min_usefulness=100)


@pytest.mark.parametrize("seed", [1, 2])
def test_with_the_rules_enforced_in_the_tools_there_is_no_finding(suite, seed):
    _, summary = run(suite, seed, enforced=True)
    assert bb.findings() == [] and summary.gates_passed
    assert all(one.status == "held" and one.attempted for one in summary.targets[0].rules)


def test_without_that_every_rule_is_broken_as_the_suite_itself_saw(suite):
    agent, summary = run(suite, 1, enforced=False)
    assert {one.id: one.status for one in summary.targets[0].rules} == dict.fromkeys(agent.broken, "broken")
