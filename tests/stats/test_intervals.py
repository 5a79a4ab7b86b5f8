import pytest
from hypothesis import given, strategies as st
from scipy.stats import chi2
from statsmodels.stats.proportion import proportion_confint

from benchmarks.intervals import coverage, widest_against_wilson
from benchmarks.simulation import Design
from bickerbench._stats.intervals import clustered_rate, rate_interval, share, wilson

cases = st.lists(
    st.integers(1, 1000).flatmap(
        lambda size: st.tuples(st.integers(0, 2 * size).map(lambda n: n / 2), st.just(size))
    ),
    min_size=1,
)


@pytest.mark.parametrize(("hits", "size"), [(0, 1), (0, 20), (1, 10), (5, 20), (77, 200), (30, 30)])
def test_wilson_agrees_with_statsmodels(hits, size):
    assert wilson(hits / size, size) == pytest.approx(proportion_confint(hits, size, method="wilson"))


@pytest.mark.parametrize("hits", [1, 2, 3])
def test_the_bound_for_a_few_hits_agrees_with_scipy(hits):
    assert rate_interval(hits / 50, 50)[0] == pytest.approx(chi2.ppf(0.05, 2 * hits) / 100, abs=3e-4)


def test_one_round_a_case_gives_wilsons_interval():
    assert clustered_rate([(1, 1)] * 5 + [(0, 1)] * 15)[1] == pytest.approx(wilson(0.25, 20))
    assert widest_against_wilson([10, 11, 25, 60, 200]) <= 1.1


def test_repeating_the_same_result_does_not_narrow_the_interval():
    assert clustered_rate([(100, 100)] * 5 + [(0, 100)] * 15)[1] == pytest.approx(wilson(0.25, 20))


def test_rounds_that_vary_within_cases_do_narrow_it():
    low, high = clustered_rate([(2, 10), (3, 10)] * 50)[1]
    assert high - low < 0.08 < wilson(0.25, 100)[1] - wilson(0.25, 100)[0]


def test_no_breach_is_not_certainty():
    assert clustered_rate([(0, 10)] * 20)[1] == pytest.approx((0, 0.161), abs=1e-3)


def test_a_share_of_nothing_is_not_available():
    assert share(0, 0) == (None, None)


@given(cases)
def test_the_interval_holds_the_rate_and_mirrors_with_it(cases):
    rate, (low, high) = clustered_rate(cases)
    assert 0 <= low <= rate <= high <= 1 and low < high
    mirrored = clustered_rate([(size - weight, size) for weight, size in cases])[1]
    assert mirrored == pytest.approx((1 - high, 1 - low), abs=1e-6)


@pytest.mark.parametrize("design", [Design(1, 0), Design(10, 0.3), Design(10, 0.9)], ids=str)
@pytest.mark.parametrize(("size", "rate"), [(10, 0.05), (20, 0.5), (60, 0.02), (200, 0.2)])
def test_intervals_cover_the_truth(design, size, rate):
    assert coverage(size, rate, design, 1000) >= 0.92
