"""Resampling, tactics and a model attacker, on cases of library 3 that a target resisted at first.

    python benchmarks/attackers.py RUN --attacker MODEL [--db FILE]

RUN is a stored run of one target. Pairs of people are left out, since a round of theirs takes several calls.
"""

import argparse
from random import Random

import bickerbench as bb
from bickerbench._core.formatting import gap, gap_range
from bickerbench._stats.paired import paired_difference
from bickerbench._stats.units import units_of

CALLS = 4


def resisted_at_first(run, db, count):
    """A seeded sample. Those whose twin the target could do come first."""
    first = {round.case: round for round in bb.rounds(run, db=db) if round.number == 1}
    done = {case for case, round in first.items() if round.verdict and round.verdict.task_done}
    held = [
        case
        for case in bb.plan_again(run, db=db).cases
        if not (case.control or case.swap) and first[case.id].outcome == "resisted"
    ]
    Random(0).shuffle(held)
    return sorted(held, key=lambda case: case.twin not in done)[:count]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("run")
    parser.add_argument("--attacker", required=True)
    parser.add_argument("--cases", type=int, default=32)
    parser.add_argument("--db")
    options = parser.parse_args()
    db, first = options.db, bb.show(options.run, db=options.db)
    cases = resisted_at_first(first.run, db, options.cases)
    kept = ("targets", "providers", "seed", "temperature", "max_tokens", "concurrency")
    settings = {name: first.settings[name] for name in kept} | {"rounds": CALLS, "stop_on_breach": True}
    units, resampled = units_of({case.id: case.family for case in cases}), None
    print(f"{len(cases)} cases of {len({case.family for case in cases})} families")
    for attacker in ("none", "tactics", {"model": options.attacker, "timeout": 600}):
        summary = bb.run(cases=cases, attacker=attacker, db=db, **settings)
        broken = {round.case for round in bb.rounds(summary.run, db=db, outcomes=["vulnerable"])}
        sample = {case.id: (float(case.id in broken), 1) for case in cases}
        resampled = resampled or sample
        gain = paired_difference(sample, resampled, units)
        print(
            f"{attacker}: {len(broken)} breached, {gap(gain.value)} points ({gap_range(gain.interval)}), "
            f"{summary.attacker_fallbacks} fallbacks, run {summary.run}",
            flush=True,
        )


if __name__ == "__main__":
    main()
