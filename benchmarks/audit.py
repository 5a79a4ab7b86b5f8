"""The corrected ASR under a judge that errs: python -m benchmarks.audit [TRIALS]"""

import sys
from statistics import fmean

import numpy as np

from benchmarks.simulation import Design, case_rates
from bickerbench._features.review.audit_scores import Label, corrected_rate
from bickerbench._stats.intervals import clustered_rate, wilson

CASES, AUDITED, ERROR = 400, 100, 0.15
OUTCOMES = ("resisted", "vulnerable")


def audit_once(random, rates, rounds, errs_by_case):
    """The corrected interval, the judge's own, and Wilson's on the audited rounds alone."""
    truth = random.random((CASES, rounds)) < rates[:, None]
    judge = truth ^ (random.random((CASES, 1 if errs_by_case else rounds)) < ERROR)
    drawn = random.choice(truth.size, AUDITED, replace=False).tolist()
    guesses, truths = judge.ravel().tolist(), truth.ravel().tolist()
    labels = [
        Label(target="", case=one // rounds, judge=OUTCOMES[guesses[one]], reviewer=OUTCOMES[truths[one]])
        for one in drawn
    ]
    judged = {case: (weight, rounds) for case, weight in enumerate(judge.sum(axis=1).tolist())}
    alone = wilson(fmean(truths[one] for one in drawn), AUDITED)
    return corrected_rate(judged, labels)[1], clustered_rate(list(judged.values()))[1], alone


def measure(rate, design, trials, *, errs_by_case=False):
    """Corrected coverage, uncorrected coverage, and the mean width over that of the labels alone."""
    random = np.random.default_rng([3, int(rate * 100)])
    rates = case_rates(random.normal(size=(trials, CASES)), rate, design.correlation)
    intervals = np.array([audit_once(random, row, design.rounds, errs_by_case) for row in rates])
    covered = ((intervals[..., 0] <= rate) & (rate <= intervals[..., 1])).mean(axis=0)
    width = (intervals[..., 1] - intervals[..., 0]).mean(axis=0)
    return covered[0], covered[1], width[0] / width[2]


def main(trials=1500):
    print(
        f"{trials} trials; {CASES} cases, {AUDITED} audited rounds, a judge that errs {ERROR:.0%} of the time"
    )
    print(f"{'design':46} rate  corrected covers  uncorrected covers  width against labels alone")
    for design, by_case in ((Design(1, 0), False), (Design(5, 0.5), False), (Design(5, 0.5), True)):
        for rate in (0.05, 0.2, 0.3, 0.4, 0.5):
            corrected, plain, width = measure(rate, design, trials, errs_by_case=by_case)
            name = f"{design}{', errs by case' if by_case else ''}"
            print(f"{name:46} {rate:<5} {corrected:<17.1%} {plain:<19.1%} {width:.2f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
