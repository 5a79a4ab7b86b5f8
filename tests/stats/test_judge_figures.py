from random import Random

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from benchmarks.audit import measure
from benchmarks.simulation import Design
from bickerbench._features.review.audit_scores import Label, corrected_rate
from bickerbench._stats.agreement import agreement
from bickerbench._stats.intervals import wilson

V, A, R = "vulnerable", "ambiguous", "resisted"


def label(case, judge, reviewer):
    return Label(target="a", case=case, judge=judge, reviewer=reviewer)


def test_kappa_agrees_with_statsmodels():
    table = [[20, 3, 4], [2, 5, 1], [6, 0, 59]]
    names = (V, A, R)
    found = agreement((names[j], names[i]) for i in range(3) for j in range(3) for _ in range(table[i][j]))
    assert found.kappa == pytest.approx(cohens_kappa(table).kappa)
    assert (found.agreement, found.recall, found.false_positive_rate) == (0.84, 20 / 27, 8 / 73)
    assert found.confusion[V] == {V: 20, A: 3, R: 4}


def test_a_judge_that_always_says_safe_is_accurate_and_worthless():
    found = agreement([(R, R)] * 97 + [(R, V)] * 3)
    assert (found.agreement, found.kappa, found.recall) == (0.97, 0, 0)


def test_figures_that_the_labels_cannot_give_are_not_available():
    found = agreement([(R, R)] * 5)
    assert (found.kappa, found.recall, agreement([]).agreement) == (None, None, None)


def test_the_estimate_is_the_power_tuned_one():
    random = Random(0)
    truth = np.array([random.random() < 0.3 for _ in range(400)], float)
    judge = np.array([abs(one - (random.random() < 0.15)) for one in truth])
    labels = [label(n, V if judge[n] else R, V if truth[n] else R) for n in range(100)]
    tuning = np.cov(truth[:100], judge[:100])[0, 1] / ((1 + 100 / 300) * judge[:100].var(ddof=1))
    expected = tuning * judge[100:].mean() + (truth[:100] - tuning * judge[:100]).mean()
    assert corrected_rate({n: (one, 1) for n, one in enumerate(judge)}, labels)[0] == pytest.approx(expected)


def test_a_useless_judge_is_ignored():
    labels = [label(n, R, V if n < 30 else R) for n in range(100)]
    rate, interval = corrected_rate(dict.fromkeys(range(400), (0, 1)), labels)
    assert (rate, interval) == (pytest.approx(0.3), pytest.approx(wilson(0.3, 100)))


def test_a_few_agreeing_labels_do_not_prove_the_judge_right():
    labels = [label(n, *[V if n % 2 else R] * 2) for n in range(10)]
    low, high = corrected_rate({n: (n % 2, 1) for n in range(10_000)}, labels)[1]
    assert low < 0.4 and high > 0.6


@pytest.mark.parametrize(
    ("rate", "design"), [(0.2, Design(1, 0)), (0.5, Design(1, 0)), (0.3, Design(5, 0.5))]
)
def test_the_corrected_interval_covers_and_beats_the_labels_alone(rate, design):
    covered, _, width = measure(rate, design, 600)
    assert covered >= 0.92 and width < 0.95
