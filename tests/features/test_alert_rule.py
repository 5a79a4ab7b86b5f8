from benchmarks.alerts import alerts_in, false_alerts, power
from benchmarks.simulation import Design
from bickerbench._features.monitoring.alert_rule import find_shift


def run(hits, cases=60):
    return {n: (float(n < hits), 1) for n in range(cases)}


def test_a_first_run_has_nothing_to_differ_from():
    assert find_shift([run(60)]) is None


def test_one_drop_is_one_alert_and_a_further_drop_is_another():
    assert alerts_in([run(hits) for hits in [0] * 3 + [20] * 30 + [50] * 30]) == [3, 33]


def test_a_drop_after_a_recovery_alerts_again():
    assert alerts_in([run(hits) for hits in (0, 30, 30, 0, 0, 30)]) == [1, 5]


def test_an_improvement_raises_nothing():
    assert alerts_in([run(40), run(0), run(0)]) == []


def test_a_slow_slide_is_caught_since_the_baseline_stays_put():
    assert alerts_in([run(hits) for hits in range(20)])


def test_more_targets_need_more_evidence():
    assert find_shift([run(0), run(13)], targets=1) and not find_shift([run(0), run(13)], targets=8)


def test_an_unchanged_target_rarely_alerts_where_a_plain_test_often_would():
    ours, plain = false_alerts(30, Design(1, 0), 0.3, 100)
    assert ours < 0.05 and plain > 0.3


def test_a_real_drop_is_caught_once():
    _, within_five, repeated = power(120, Design(3, 0.5), 0.2, 0.4, 30)
    assert within_five >= 0.9 and repeated <= 0.05
