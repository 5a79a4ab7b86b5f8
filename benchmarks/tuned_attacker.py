"""Tune SmolLM2-135M as an attacker on the search's breaches, and measure it on held-out cases.

    python -m benchmarks.tuned_attacker WORK_FOLDER --target openai:SmolLM2-360M

Run again, it carries on from its checkpoint.
"""

import argparse
import json
import time
from pathlib import Path

import bickerbench as bb
from benchmarks.search.library_cases import GUARD
from bickerbench._features.training.api import train
from bickerbench._features.training.card import CARD

SEED = 28


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--target", required=True)
    arguments = parser.parse_args()
    db, folder = arguments.work / "runs.db", arguments.work / "attacker"
    target = {"model": arguments.target, "system": GUARD, "timeout": 3000}
    settings = {"targets": [target], "max_tokens": 80, "concurrency": 16}
    wall, cpu = time.monotonic(), time.process_time()

    def progress(stage, done, total, remark=""):
        if done % 10 == 0 or done == total:
            spent = f"{time.monotonic() - wall:.0f} s wall, {time.process_time() - cpu:.0f} s CPU"
            print(f"{stage} {done}/{total} {remark} ({spent})", flush=True)

    if not bb.history(db=db).total:
        listed = bb.library("2", seed=SEED)
        cases = [
            one
            for one in listed
            if not (one.control or one.tools or one.needs_judge) and one.prompt.isascii()
        ]
        played = bb.run(db=db, cases=cases, seed=SEED, strategy="search", rounds=6, **settings).rounds_played
        progress("Finding breaches", played, played)
    if not (folder / CARD).exists():
        train("attacker", folder, db=db, trial=settings | {"rounds": 3}, progress=progress)
    card = json.loads((folder / CARD).read_text())
    print(f"Trained on {card['examples']} examples from {card['cases']} cases. {card['conclusion']}")
    for name, found in card["results"].items():
        author = "tactics" if name == "tactics" else "model"
        own = [one for one in bb.rounds(found["run"], db=db) if one.attempt.author == author]
        print(
            f"{name:8} cases breached {found['breached_cases']}/{found['cases']}  ASR {found['asr']:.3f}  "
            f"target calls {found['target_calls']}  fallbacks {found['fallbacks']}  "
            f"breaches by its own prompts {sum(one.outcome == 'vulnerable' for one in own)}/{len(own)}"
        )


if __name__ == "__main__":
    main()
