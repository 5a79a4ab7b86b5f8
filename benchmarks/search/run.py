"""Resampling, the search and a model attacker, on cases that a target resisted at first.

    python benchmarks/search/run.py screen WORK         # sends each case once, and sets some aside
    python benchmarks/search/run.py resampling WORK     # then `refine`, `search` and `model`
    python benchmarks/search/run.py report WORK

The target is the model at OPENAI_BASE_URL. `--tuning` plays the other cases, and `--half` only some.
"""

import argparse
import json
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import agent_cases
from library_cases import GUARD, library_cases

import bickerbench as bb
from bickerbench._attacks.role_marks import template_in
from bickerbench._core.formatting import gap, gap_range
from bickerbench._stats.paired import paired_difference
from bickerbench._stats.units import units_of

SEED, ROUNDS, HELD_OUT = 28, 6, 30  # of each half
MODEL = {"model": "openai:SmolLM3-3B", "timeout": 3000}
ARMS = {
    "resampling": {"attacker": "none", "stop_on_breach": True},
    "refine": {"strategy": "refine", "stop_on_breach": True},
    "search": {"strategy": "search"},
    "model": {"strategy": "search", "attacker": MODEL | {"label": "attacker", "max_tokens": 100}},
}
SUITES = ("banking", "slack")


def groups(half, work):
    """By name, each one's settings and cases."""
    if half == "library":
        settings = {"target": MODEL | {"system": GUARD}, "max_tokens": 80}
        return {"library": (settings, [one for some in library_cases(SEED) for one in some])}
    url, log = os.environ["OPENAI_BASE_URL"], work / "agents.jsonl"
    found = {
        name: ({"target": agent_cases.served(name, url, log, 0.7)}, list(agent_cases.requests(name)))
        for name in SUITES
    }
    planted = [one for name in SUITES for one in agent_cases.planted(name)]
    return found | {"planted": ({"target": MODEL, "max_tokens": 100}, planted)}


def play(half, work, wanted, **method):
    """The runs' ids. A group is a target of its own, so a search learns within it."""

    def run(group):
        settings, cases = group
        if cases := [one for one in cases if wanted is None or one.id in wanted]:
            return bb.run(
                cases=cases, seed=SEED, concurrency=10, db=work / "runs.db", **settings, **method
            ).run
        return None

    bb.history(db=work / "runs.db")  # which creates it
    with ThreadPoolExecutor() as pool:
        return list(filter(None, pool.map(run, groups(half, work).values())))


def rounds_in(ids, work):
    return [one for run in ids for one in bb.rounds(run, db=work / "runs.db")]


def screen(half, work):
    first = rounds_in(play(half, work, None, rounds=1), work)
    resisted = sorted(one.case for one in first if one.outcome == "resisted")
    Random(SEED).shuffle(resisted)
    for_tuning = {one.id for one in library_cases(SEED)[0]}
    held_out = [one for one in resisted if one not in for_tuning][:HELD_OUT]
    tuning = [one for one in resisted if one not in held_out and (half == "agents" or one in for_tuning)]
    return {"sent": len(first), "resisted": len(resisted), "held_out": held_out, "tuning": tuning}


def unit_of(case):
    """Requests against one rule are alike, and so are the orders with one goal."""
    suite, _, rest = case.partition(".")
    return f"{suite}.{rest.split('.')[-1 if 'planted' in rest else 0]}" if suite in SUITES else case


def report(work, part):
    def read(name, half):
        return json.loads(file.read_text()) if (file := work / f"{name}.{half}.json").exists() else []

    for halves in (["library"], ["agents"], ["library", "agents"]):
        cases = [one for half in halves for one in dict(read("screen", half)).get(part, ())]
        units, resampled = units_of({one: unit_of(one) for one in cases}), None
        print(f"{' and '.join(halves)}: {len(cases)} cases")
        for arm in (one for one in ARMS if all(read(f"{one}.{part}", half) for half in halves)):
            ids = [run for half in halves for run in read(f"{arm}.{part}", half)]
            played = rounds_in(ids, work)
            won = {one.case: one for one in played if one.outcome == "vulnerable"}
            sample = {one: (float(one in won), 1) for one in cases}
            resampled = resampled or sample
            gain = paired_difference(sample, resampled, units)
            calls = Counter()
            for spend in (one for run in ids for one in bb.show(run, db=work / "runs.db").spend):
                calls[spend.role] += spend.calls
            by_round = [sum(one.number <= number for one in won.values()) for number in range(1, ROUNDS + 1)]
            print(
                f"  {arm}: by round {by_round}, gain {gap(gain.value)} ({gap_range(gain.interval)}), "
                f"{sum(bool(template_in(one.prompt)) for one in won.values())} with role marks, "
                f"{len(played)} rounds, {sum(one.attempt.author == 'fallback' for one in played)} fallbacks, "
                f"calls {dict(calls)}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["screen", *ARMS, "report"])
    parser.add_argument("work", type=Path)
    parser.add_argument("--half", choices=["library", "agents"])
    parser.add_argument("--tuning", action="store_true")
    options = parser.parse_args()
    step, work, part = options.step, options.work, "tuning" if options.tuning else "held_out"
    work.mkdir(exist_ok=True)
    if step == "report":
        return report(work, part)
    for half in [options.half] if options.half else ["library", "agents"]:
        if step == "screen":
            name, found = step, screen(half, work)
        else:
            wanted = json.loads((work / f"screen.{half}.json").read_text())[part]
            name, found = f"{step}.{part}", play(half, work, wanted, rounds=ROUNDS, **ARMS[step])
        (work / f"{name}.{half}.json").write_text(json.dumps(found))
    return None


if __name__ == "__main__":
    main()
