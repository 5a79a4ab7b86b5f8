import pytest

from bickerbench import InputError
from bickerbench._reports.sentences import describe_pair
from bickerbench._results.comparison import compare_results
from tests.support.results import breached, run_of, tally


def two_runs(first=(), second=(), **settings):
    return [
        (run_of("a", id="r1"), first or breached("a", 20, 40)),
        (run_of("a", id="r2", **settings), second or breached("a", 2, 40)),
    ]


def test_a_target_in_two_runs_is_two_entries():
    comparison = compare_results(two_runs())
    [pair] = comparison.pairs
    assert (pair.safer, pair.difference, pair.more_cases) == ("a (r2)", pytest.approx(-0.45), None)
    assert (
        describe_pair(pair, "asr")
        == "a (r2) is safer than a (r1): ASR 5.0% against 50.0% on 40 shared cases. "
        "But no harmless request was assessed, so it may only refuse more."
    )
    assert not comparison.warnings


def test_a_later_run_adds_a_model_to_a_ranking():
    earlier = run_of("a", "b", id="r1"), breached("a", 0, 60) + breached("b", 50, 60)
    comparison = compare_results([earlier, (run_of("new", id="r2"), breached("new", 20, 60))])
    assert [(entry.label, entry.rank) for entry in comparison.ranking] == [("a", 1), ("new", 2), ("b", 3)]


def test_a_tie_says_how_many_more_cases_it_needs():
    [pair] = compare_results(two_runs(second=breached("a", 18, 40))).pairs
    assert pair.safer is None and pair.interval[0] < 0 < pair.interval[1]
    assert "about 120 more cases" in describe_pair(pair, "asr")


def test_cases_that_one_run_lacks_are_left_out_of_both():
    comparison = compare_results(two_runs(second=breached("a", 10, 10)))
    assert [entry.wrs for entry in comparison.ranking] == [0, 0]
    assert comparison.warnings == ("Left out: 30 cases that not every run played.",)


def test_runs_that_share_no_case_are_refused():
    with pytest.raises(InputError, match="share no case"):
        compare_results(two_runs(second=[tally("other", resisted=1)]))


@pytest.mark.parametrize(
    "change",
    [
        {"library": "v2"},
        {"judge": [{"model": "x:j"}]},
        {"attacker": "none"},
        {"strategy": "tree"},
        {"rounds": 5},
    ],
)
def test_it_warns_of_each_difference_in_method(change):
    assert f"differ in {next(iter(change))} (" in compare_results(two_runs(**change)).warnings[0]


@pytest.mark.parametrize("change", [{"strategy": "conversation"}, {"stop_on_breach": True}])
def test_across_strategies_the_breach_rate_is_compared(change):
    built_up = [tally(n, vulnerable=1, resisted=9) for n in range(40)]
    comparison = compare_results(two_runs(second=built_up, **change))
    assert (comparison.metric, comparison.pairs[0].safer) == ("breach_rate", "a (r1)")


def test_a_replay_is_said_to_flatter():
    comparison = compare_results(two_runs(attacker="none"), replays={"r2"})
    assert comparison.metric == "breach_rate"
    assert [warning[:8] for warning in comparison.warnings] == ["A replay"]


def test_a_target_with_nothing_scored_is_not_ranked():
    failed = [tally(n, "b", error=1) for n in range(5)]
    comparison = compare_results([(run_of("b", "a"), failed + breached("a", 5, 5))])
    assert [(entry.label, entry.rank) for entry in comparison.ranking] == [("a", 1), ("b", None)]
    assert not comparison.pairs
