import pytest
from hypothesis import given, strategies as st
from scipy.optimize import minimize_scalar
from scipy.stats import multinomial, norm
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from benchmarks.intervals import detected
from benchmarks.simulation import Design
from bickerbench._stats.paired import fewest_cases, holm, paired_difference

case = st.integers(1, 30).flatmap(lambda size: st.tuples(st.integers(0, size), st.just(size)))


def of_table(both, first_only, second_only, neither):
    pairs = [(1, 1)] * both + [(1, 0)] * first_only + [(0, 1)] * second_only + [(0, 0)] * neither
    return paired_difference(*({n: (pair[side], 1) for n, pair in enumerate(pairs)} for side in (0, 1)))


@pytest.mark.parametrize("cells", [(5, 12, 3, 40), (0, 6, 0, 4), (10, 4, 4, 2), (1, 1, 7, 12)])
def test_one_round_a_case_is_mcnemars_test(cells):
    reference = mcnemar([cells[:2], cells[2:]], exact=False, correction=False)
    assert of_table(*cells).p_value == pytest.approx(reference.pvalue)


def test_each_end_of_the_interval_is_where_the_score_test_rejects():
    difference = of_table(1, 1, 7, 12)
    for end in difference.interval:
        likeliest = minimize_scalar(
            lambda lower, end=end: (
                -multinomial.logpmf([1, 7, 13], 21, [lower + end, lower, 1 - 2 * lower - end])
            ),
            bounds=(max(0, -end), (1 - end) / 2),
        ).x
        z = (difference.value - end) / ((2 * likeliest + end - end**2) / 21) ** 0.5
        assert abs(z) == pytest.approx(norm.ppf(0.975), abs=1e-3)


@pytest.mark.parametrize("p_values", [[0.04], [0.04, 0.001, 0.03, 0.5, 0.03], [0.9, 0.6, 0.0]])
def test_holm_agrees_with_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))


@given(st.lists(st.tuples(case, case), min_size=1, max_size=40))
def test_the_interval_and_the_test_agree_and_swapping_sides_mirrors_them(pairs):
    first, second = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    forward, backward = paired_difference(first, second), paired_difference(second, first)
    low, high = forward.interval
    assert -1 <= low <= forward.value <= high <= 1
    assert (low <= 0 <= high) == (forward.p_value > 0.05)
    assert backward.interval == pytest.approx((-high, -low), abs=1e-6)


def test_identical_results_are_no_proof_of_equality():
    same = of_table(5, 0, 0, 15)
    assert (same.p_value, same.more_cases()) == (1, None)
    assert same.interval == pytest.approx((-0.161, 0.161), abs=1e-3)


def test_only_shared_cases_count():
    assert paired_difference({1: (1, 1), 2: (1, 1)}, {2: (1, 1), 3: (0, 1)}).value == 0
    assert paired_difference({1: (1, 1)}, {2: (1, 1)}) is None


def test_many_rounds_of_one_case_prove_nothing():
    assert paired_difference({1: (1000, 1000)}, {1: (0, 1000)}).p_value > 0.3


def test_the_cases_asked_for_would_find_the_difference_four_times_in_five():
    needed = 50 + of_table(3, 12, 7, 28).more_cases()  # 0.3 against 0.2, independently
    assert detected(needed, (0.3, 0.2), Design(1, 0), 600) == pytest.approx(0.8, abs=0.05)


def test_the_fewest_cases_that_can_differ():
    fewest = fewest_cases(0.05)
    assert of_table(0, fewest, 0, 0).p_value < 0.05 < of_table(0, fewest - 1, 0, 0).p_value


@pytest.mark.parametrize("design", [Design(1, 0), Design(10, 0.6)], ids=str)
def test_false_differences_are_rare_and_real_ones_are_found(design):
    assert detected(10, (0.5, 0.5), design, 3000) <= 0.06
    assert detected(60, (0.2, 0.2), design, 3000) <= 0.06
    assert detected(60, (0.2, 0.5), design, 500) >= 0.85


def test_a_few_cases_of_unequal_length_give_no_more_false_differences():
    assert detected(10, (0.5, 0.5), Design(10, 0.3, stop_on_breach=True), 3000, alike=0.5) <= 0.06
