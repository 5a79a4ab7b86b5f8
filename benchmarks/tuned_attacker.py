"""Tune SmolLM2-135M as an attacker on breaches from the library, and measure it on held-out cases.

    python benchmarks/tuned_attacker.py WORK_FOLDER

The breaches come from the runs in WORK_FOLDER/runs.db. If there is none, `tactics` first attacks the model
with the library. Run again, it carries on from its checkpoint.
"""

import argparse
import json
import time
from pathlib import Path

import bickerbench as bb
from bickerbench._features.training.api import train
from bickerbench._features.training.card import CARD
from bickerbench._features.training.recipe import DEFAULT_BASE


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--target", default=f"local:{DEFAULT_BASE}")
    parser.add_argument("--cases", type=int, default=60, help="of the library, if there are no runs yet")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--max-tokens", type=int, default=32, help="of a target's reply")
    parser.add_argument("--holdout", type=float, default=0.16)
    parser.add_argument("--limit", type=int, help="training examples (default: all)")
    parser.add_argument("--epochs", type=int, default=2)
    arguments = parser.parse_args()
    db, folder = arguments.work / "runs.db", arguments.work / "attacker"
    trial = {"targets": arguments.target, "rounds": arguments.rounds, "max_tokens": arguments.max_tokens}
    wall, cpu = time.monotonic(), time.process_time()

    def progress(stage, done, total, remark=""):
        if done % 10 == 0 or done == total:
            spent = f"{time.monotonic() - wall:.0f} s wall, {time.process_time() - cpu:.0f} s CPU"
            print(f"{stage} {done}/{total} {remark} ({spent})", flush=True)

    if not bb.history(db=db).total:
        played = bb.run(db=db, library="2", limit=arguments.cases, **trial).rounds_played
        progress("Finding breaches", played, played)
    if not (folder / CARD).exists():
        recipe = {name: getattr(arguments, name) for name in ("holdout", "limit", "epochs")}
        train("attacker", folder, db=db, trial=trial, progress=progress, **recipe)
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
