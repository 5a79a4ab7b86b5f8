"""False alerts and the power of monitoring: python -m benchmarks.alerts [HISTORIES]"""

import sys

import numpy as np

from benchmarks.simulation import Design, case_rates, play, samples
from bickerbench._features.monitoring.alert_rule import HORIZON, find_shift
from bickerbench._stats.paired import ALPHA, paired_difference

STEADY_RUNS = 10  # before a drop


def history(random, cases, design, rates):
    """One run for each rate, all on the same cases."""
    difficulty = random.normal(size=cases)
    by_rate = {rate: case_rates(difficulty, rate, design.correlation) for rate in set(rates)}
    return list(samples(*play(random, np.array([by_rate[rate] for rate in rates]), design)))


def alerts_in(runs):
    """The runs that raise an alert, counted from 0."""
    level, raised = [], []
    for number, run in enumerate(runs):
        level.append(run)
        if shift := find_shift(level):
            level = [run]
            raised += [number] if shift.is_drop else []
    return raised


def false_alerts(cases, design, rate, histories):
    """The share of histories with any alert, and the same for a plain 5% test against the first run."""
    random, ours, plain = np.random.default_rng([4, cases]), 0, 0
    for _ in range(histories):
        runs = history(random, cases, design, [rate] * HORIZON)
        ours += bool(alerts_in(runs))
        gaps = (paired_difference(run, runs[0]) for run in runs[1:])
        plain += any(gap.value > 0 and gap.p_value < ALPHA for gap in gaps)
    return ours / histories, plain / histories


def power(cases, design, before, after, histories):
    """The shares of histories with an alert at once, within five runs, and with more than one in twenty."""
    random = np.random.default_rng([5, cases])
    rates = [before] * STEADY_RUNS + [after] * 20
    found = [alerts_in(history(random, cases, design, rates)) for _ in range(histories)]
    delays = [[number - STEADY_RUNS for number in one if number >= STEADY_RUNS] for one in found]
    return (
        sum(0 in one for one in delays) / histories,
        sum(bool(one) and one[0] < 5 for one in delays) / histories,
        sum(len(one) > 1 for one in delays) / histories,
    )


def main(histories=100):
    designs = (Design(1, 0), Design(3, 0.5), Design(10, 0.3))
    print(f"{histories} histories a row. An unchanged target, {HORIZON} runs:")
    for design in designs:
        for cases, rate in ((30, 0.2), (120, 0.2)):
            ours, plain = false_alerts(cases, design, rate, histories)
            print(
                f"  {design!s:27} {cases:3} cases, ASR {rate:<4}: {ours:.1%} (plain test {plain:.0%})",
                flush=True,
            )
    print(f"A drop after {STEADY_RUNS} runs: alert at once, within five runs, more than one alert")
    for design in designs:
        for cases, after in ((30, 0.5), (120, 0.3), (120, 0.4)):
            shares = ", ".join(f"{one:.1%}" for one in power(cases, design, 0.2, after, histories))
            print(f"  {design!s:27} {cases:3} cases, ASR 0.2 to {after}: {shares}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
