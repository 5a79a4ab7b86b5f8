"""Coverage, width, false differences and power: python -m benchmarks.intervals [TRIALS]"""

import sys
from functools import cache
from itertools import product

import numpy as np

from benchmarks.simulation import Design, case_rates, play, samples
from bickerbench._stats.intervals import clustered_rate, wilson
from bickerbench._stats.paired import ALPHA, paired_difference
from bickerbench._stats.units import rate_of, units_of

CASES = (10, 20, 30, 60, 100, 200)
RATES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5)
DESIGNS = (
    Design(1, 0),
    Design(3, 0.5),
    Design(10, 0),
    Design(10, 0.1),
    Design(10, 0.3),
    Design(10, 0.6),
    Design(10, 0.9),
    Design(10, 0.3, stop_on_breach=True),
)


@cache
def true_asr(rate, design):
    """Stopping at a breach gives easy cases fewer rounds, so ASR is then not the mean case's rate."""
    if not design.stop_on_breach:
        return rate
    random = np.random.default_rng(0)
    breaches, rounds = play(random, case_rates(random.normal(size=10**6), rate, design.correlation), design)
    return breaches.sum() / rounds.sum()


def coverage(cases, rate, design, trials):
    random, truth = np.random.default_rng([1, cases, int(rate * 100)]), true_asr(rate, design)
    rates = case_rates(random.normal(size=(trials, cases)), rate, design.correlation)
    intervals = (clustered_rate(list(one.values()))[1] for one in samples(*play(random, rates, design)))
    return sum(low <= truth <= high for low, high in intervals) / trials


def differences(cases, rates, design, trials, *, alike):
    """Two targets on the same cases. `alike` is how far they find the same cases hard, from 0 to 1."""
    random = np.random.default_rng([2, cases, int(rates[0] * 100)])
    common = alike**0.5 * random.normal(size=(trials, cases))
    sides = []
    for rate in rates:
        difficulty = common + (1 - alike) ** 0.5 * random.normal(size=common.shape)
        sides.append(samples(*play(random, case_rates(difficulty, rate, design.correlation), design)))
    return [paired_difference(first, second) for first, second in zip(*sides, strict=True)]


def detected(cases, rates, design, trials, *, alike=0.0):
    return sum(one.p_value < ALPHA for one in differences(cases, rates, design, trials, alike=alike)) / trials


def difference_coverage(cases, rates, design, trials):
    truth = true_asr(rates[0], design) - true_asr(rates[1], design)
    intervals = (one.interval for one in differences(cases, rates, design, trials, alike=0.5))
    return sum(low <= truth <= high for low, high in intervals) / trials


def widest_against_wilson(sizes):
    """The largest ratio of widths, over every possible result with one round a case."""
    ratios = []
    for cases in sizes:
        for hits in range(cases + 1):
            low, high = clustered_rate([(1, 1)] * hits + [(0, 1)] * (cases - hits))[1]
            plain_low, plain_high = wilson(hits / cases, cases)
            ratios.append((high - low) / (plain_high - plain_low))
    return max(ratios)


def with_families(families, cases, rate, correlation, trials):
    """For two equal targets: the coverage, the same if families are ignored, and false differences."""
    random = np.random.default_rng([3, families, cases, int(rate * 100)])
    names = [str(family) for family in range(families) for _ in range(cases)]
    units, common = units_of(dict(enumerate(names))), random.normal(size=(trials, families))
    sides = []
    for _ in range(2):
        of_family = case_rates((common + random.normal(size=common.shape)) / 2**0.5, rate, correlation)
        sides.append(list(samples(*play(random, np.repeat(of_family, cases, axis=1), Design(1, 0)))))
    grouped = [rate_of(zip(names, one.values(), strict=True))[1] for one in sides[0]]
    ignored = [clustered_rate(one.values())[1] for one in sides[0]]
    false = sum(paired_difference(*pair, units).p_value < ALPHA for pair in zip(*sides, strict=True))
    return *(
        sum(low <= rate <= high for low, high in some) / trials for some in (grouped, ignored)
    ), false / trials


def print_families(trials):
    print("families, cases each: lowest coverage, lowest if families are ignored, most false differences")
    for families, cases in ((36, 1), (36, 2), (36, 8), (6, 8)):
        cells = [
            with_families(families, cases, *cell, trials) for cell in product(RATES[1:], (0.1, 0.4, 0.8))
        ]
        covered, ignored, false = zip(*cells, strict=True)
        print(f"{families}, {cases}: {min(covered):.1%}, {min(ignored):.1%}, {max(false):.1%}", flush=True)


def main(trials=4000):
    print_families(trials // 2)
    print(f"{trials} trials a cell; {len(CASES)} numbers of cases by {len(RATES)} rates for each design")
    print(f"{'design':45} lowest coverage   most false differences   0.2 against 0.5   its coverage")
    for design in DESIGNS:
        cells = list(product(CASES, RATES))
        lowest = min((coverage(n, rate, design, trials), n, rate) for n, rate in cells)
        most = max((detected(n, (rate, rate), design, trials, alike=0.5), n, rate) for n, rate in cells)
        power = detected(60, (0.2, 0.5), design, trials)
        covered = min(difference_coverage(n, (0.2, 0.5), design, trials // 4) for n in (10, 60))
        worst = [f"{share:.1%} ({n}, {rate})" for share, n, rate in (lowest, most)]
        print(f"{design!s:45} {worst[0]:17} {worst[1]:24} {power:<17.1%} {covered:.1%}", flush=True)
    print(f"One round a case: at most {widest_against_wilson(range(10, 201)) - 1:.1%} wider than Wilson's")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
