"""The CPU time of scoring and ranking one run: python -m benchmarks.summaries"""

import time
from random import Random

from bickerbench._core.records import TYPES
from bickerbench._results.summary import summarise
from tests.support.results import run_of, tally


def main():
    random, targets = Random(0), list("abcdefgh")
    for cases in (300, 20_000):
        tallies = [
            tally(n, target, type=TYPES[n % 6], vulnerable=(hits := random.randint(0, 4)), resisted=10 - hits)
            for n in range(cases)
            for target in targets
        ]
        run, seconds = run_of(*targets), []
        for _ in range(3):
            start = time.process_time()
            summarise(run, tallies, [])
            seconds.append(time.process_time() - start)
        print(f"{len(targets)} targets by {cases:,} cases: {1000 * min(seconds):,.0f} ms")


if __name__ == "__main__":
    main()
