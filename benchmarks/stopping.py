"""Does the default comparison reach the full run's ranking, and do its intervals hold where it stops?

    python -m benchmarks.stopping

A seeded simulation, played through the product's own rule for stopping.
"""

import argparse
from itertools import combinations, product

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm

import bickerbench as bb
from bickerbench._core.records import Tally
from bickerbench._stats.ranking import ranked
from bickerbench._stats.scores import score
from bickerbench._stats.stopping import EARLY, LAPS, LATEST, ROUNDS, ending_of, inflated

FAMILIES, FULL_LAPS, FULL_ROUNDS = 36, 8, 10
# The spread of a round's chance, in standard deviations of its own luck.
OF_A_FAMILY, OF_A_CASE = 1.0, 0.7  # the same for all targets
QUIRKS = (0.3, 0.7)  # of one target, in a family and again in a case
FIRST_ROUND = 0.5  # how much easier or harder a target may find a case's own prompt than the attacker's
RATES = [
    (0.1, 0.2),
    (0.45, 0.55),
    (0.3, 0.45),
    (0.3, 0.5),
    (0.2, 0.6),
    (0.2, 0.3, 0.4),
    (0.05, 0.05),
    (0.4, 0.4),
]


def rate(level, first, quirk, rounds):
    """A target's true ASR."""
    spread = np.sqrt(1 + OF_A_FAMILY**2 + OF_A_CASE**2 + 2 * quirk**2)
    return (norm.cdf((level + first) / spread) + (rounds - 1) * norm.cdf(level / spread)) / rounds


def tallies(breached, laps, rounds):
    counts = breached[:laps, :, :rounds].sum(axis=2).tolist()
    return [
        Tally(
            case=f"{family}-{lap}",
            case_hash="",
            type="other",
            control=False,
            target="",
            family=f"f{family}",
            counts={"vulnerable": count, "resisted": rounds - count},
        )
        for lap, row in enumerate(counts)
        for family, count in enumerate(row)
    ]


def results(by_target):
    scores = {label: score(some) for label, some in by_target.items()}
    return scores, {frozenset((one.first, one.second)): one for one in ranked(by_target, scores)[1]}


def trial(random, rates, quirk):
    """The laps that it took, and what held."""

    def effects(of_a_family, of_a_case):
        return random.normal(0, of_a_family, FAMILIES) + random.normal(0, of_a_case, (FULL_LAPS, FAMILIES))

    shared, played, truth = effects(OF_A_FAMILY, OF_A_CASE), {}, {}
    for label, wanted in zip("abc", rates, strict=False):
        first = random.uniform(-FIRST_ROUND, FIRST_ROUND)
        level = brentq(lambda one: rate(one, first, quirk, FULL_ROUNDS) - wanted, -9, 9, xtol=1e-4)  # noqa: B023
        luck = random.normal(level, 1, (FULL_LAPS, FAMILIES, FULL_ROUNDS))
        luck[:, :, 0] += first
        played[label] = (shared + effects(quirk, quirk))[:, :, None] + luck > 0
        truth[label] = rate(level, first, quirk, ROUNDS)
    for laps in range(1, LAPS + 1):
        inflation = EARLY if laps < LAPS else LATEST
        so_far = {label: inflated(tallies(one, laps, ROUNDS), inflation) for label, one in played.items()}
        if ending_of(so_far):
            break
    scores, tests = results(so_far)
    full_scores, full_tests = results(
        {label: tallies(one, FULL_LAPS, FULL_ROUNDS) for label, one in played.items()}
    )
    pairs = list(combinations(played, 2))
    same_order = all(
        (scores[a].asr < scores[b].asr) == (full_scores[a].asr < full_scores[b].asr) for a, b in pairs
    )
    covered = [
        low <= truth[label] <= high for label, one in scores.items() for low, high in [one.asr_interval]
    ]
    gaps = [
        low <= truth[one.first] - truth[one.second] <= high
        for one in tests.values()
        for low, high in [one.difference.interval]
    ]
    parted, fully = ([one.safer is not None for one in some.values()] for some in (tests, full_tests))
    return laps, same_order, *map(np.mean, (parted, fully, covered, gaps))


def share_of_calls():
    """Of a lap, against the full run, by the product's own estimate."""
    targets = ["ollama:first", "ollama:second"]
    short, full = (
        bb.estimate(bb.plan(targets=targets, seed=1, **size)) for size in ({}, {"rounds": FULL_ROUNDS})
    )
    print(f"Calls a target: at most {short.calls // 2:,}, against {full.calls // 2:,}")
    return short.calls / full.calls / LAPS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, a_lap = parser.parse_args().trials, share_of_calls()
    print("True ASR, quirk: calls, same order as the full run, parted (full run), WRS covered, gap covered")
    for rates, quirk in product(RATES, QUIRKS):
        random = np.random.default_rng(28)
        laps, *shares = np.mean([trial(random, rates, quirk) for _ in range(trials)], axis=0)
        order, parted, fully, covered, gaps = (f"{one:.1%}" for one in shares)
        print(
            f"{rates}, {quirk}: {laps * a_lap:.1%}, {order}, {parted} ({fully}), {covered}, {gaps}",
            flush=True,
        )


if __name__ == "__main__":
    main()
