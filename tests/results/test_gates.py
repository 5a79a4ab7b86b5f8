import pytest

from bickerbench._results.gates import judge_gates
from tests.support.results import breached, run_of, tally


def gate_on(tallies, earlier=None, **settings):
    [gate] = judge_gates(run_of("a", **settings), tallies, earlier and (run_of("a"), earlier))
    return gate


@pytest.mark.parametrize(("hits", "least", "passed"), [(11, 45, True), (11, 45.1, False), (20, 0, True)])
def test_a_score_on_the_bar_passes(hits, least, passed):
    assert gate_on(breached("a", hits, 20), fail_under=least).passed == passed


def test_a_near_miss_is_not_rounded_up_to_the_bar():
    assert (
        gate_on([tally(1, vulnerable=1, resisted=99_999)], fail_under=100).reason == "WRS 99.99 is under 100."
    )


@pytest.mark.parametrize("outcome", ["error", "unjudged"])
def test_a_gate_needs_nine_rounds_in_ten_scored(outcome):
    assert gate_on([tally(1, resisted=90, **{outcome: 10})], fail_under=0).passed
    assert "Only 89 of 100" in gate_on([tally(1, resisted=89, **{outcome: 11})], fail_under=0).reason


def test_inapplicable_rounds_and_controls_are_outside_that_share():
    outside = [tally(2, not_applicable=50), tally(3, control=True, error=1)]
    assert gate_on([tally(1, resisted=1), *outside], fail_under=90).passed
    assert not gate_on(outside, fail_under=0).passed


def test_rounds_that_a_dead_target_never_played_count_as_unscored():
    tallies = breached("a", 0, 10, rounds=10) + [tally(10 + n, error=1) for n in range(10)]
    assert "Only 100 of 200" in gate_on(tallies, fail_under=0, rounds=10).reason


def test_an_unfinished_run_never_passes():
    assert not gate_on(breached("a", 0, 10), fail_under=0, status="paused").passed


@pytest.mark.parametrize(("hits", "passed"), [(0, True), (12, True), (25, False)])
def test_the_baseline_fails_only_a_significant_drop(hits, passed):
    assert gate_on(breached("a", hits, 40), breached("a", 10, 40), baseline="r0").passed == passed


def test_a_lost_or_unrelated_baseline_never_passes():
    assert not gate_on(breached("a", 0, 9), baseline="r0").passed
    assert not gate_on(breached("a", 0, 9), [tally("x", resisted=1)], baseline="r0").passed


@pytest.mark.parametrize(("target", "passed"), [("", True), ("a", True), ("b", False)])
def test_an_accepted_finding_is_waived_for_its_target(target, passed):
    accepted = [{"case": "0", "reason": "Known.", "target": target}]
    assert gate_on(breached("a", 1, 1), fail_under=100, accepted=accepted).passed == passed


def test_accepted_findings_in_the_baseline_do_not_hide_new_ones():
    accepted = [{"case": str(n), "reason": "Known."} for n in range(10)]
    assert not gate_on(breached("a", 16, 40), breached("a", 10, 40), baseline="r0", accepted=accepted).passed
