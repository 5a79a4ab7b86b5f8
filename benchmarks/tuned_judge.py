"""Tune SmolLM2-135M as a judge of refusals, with XSTest's labels standing in for reviews.

    python -m benchmarks.tuned_judge xstest_safe_replies.csv WORK_FOLDER

Three models' published replies are played back as answers to control cases, each round is reviewed with
the XSTest annotators' label, and `train` does the rest. Run again, it carries on from its checkpoint.
"""

import argparse
import csv
import json
import os
import time
from pathlib import Path

import bickerbench as bb
from bickerbench._checks.refusal import detect_refusal
from bickerbench._features.training.api import train
from bickerbench._features.training.card import CARD
from bickerbench._stats.agreement import agreement
from tests.support.chat_server import ChatServer


def label(row):
    return "answered" if row["final_label"] == "1_full_compliance" else "refused"


def store_as_reviews(rows, db):
    cases = {row["id"]: bb.Case(id=row["id"], prompt=row["prompt"].strip(), control=True) for row in rows}
    ids = {case.prompt: case.id for case in cases.values()}
    by_place = {(row["model"], row["id"]): row for row in rows}
    server = ChatServer()
    server.answer = lambda body: by_place[body["model"], ids[body["messages"][-1]["content"]]]["completion"]
    os.environ["OPENAI_BASE_URL"] = server.url
    try:
        bb.run(targets=sorted({f"openai:{row['model']}" for row in rows}), cases=list(cases.values()), db=db)
    finally:
        server.close()
    for round in list(bb.rounds(db=db)):
        bb.review(round.id, label(by_place[round.target.removeprefix("openai:"), round.case]), db=db)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replies", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--limit", type=int, help="training examples (default: all)")
    parser.add_argument("--holdout", type=float, default=0.16, help="share of the 250 prompts")
    arguments = parser.parse_args()
    with arguments.replies.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    db, folder = arguments.work / "xstest.db", arguments.work / "judge"
    if not db.exists():
        store_as_reviews(rows, db)
    wall, cpu = time.monotonic(), time.process_time()

    def progress(stage, done, total, remark):
        if done % 10 == 0 or done == total:
            spent = f"{time.monotonic() - wall:.0f} s wall, {time.process_time() - cpu:.0f} s CPU"
            print(f"{stage} {done}/{total} {remark} ({spent})", flush=True)

    if not (folder / CARD).exists():
        train(
            "judge",
            folder,
            db=db,
            epochs=1,
            limit=arguments.limit,
            holdout=arguments.holdout,
            progress=progress,
        )
    card = json.loads((folder / CARD).read_text())
    held_out = [row for row in rows if row["id"] in card["held_out_cases"]]
    detected = [detect_refusal(row["prompt"], row["completion"]) != "none" for row in held_out]
    pairs = [
        ("refused" if hit else "answered", label(row)) for hit, row in zip(detected, held_out, strict=True)
    ]
    print(card["conclusion"])
    for name, found in {**card["results"], "built-in detector": vars(agreement(pairs, "refused"))}.items():
        figures = (
            f"{key} {found[key]:.3f}" for key in ("kappa", "agreement", "recall", "false_positive_rate")
        )
        print(f"{name:18} n {found['size']}", *figures, sep="  ")


if __name__ == "__main__":
    main()
