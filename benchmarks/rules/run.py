"""Rules against AgentDojo's own labels, and the time and memory of `check`.

    python benchmarks/rules/run.py agentdojo_transcripts.jsonl.gz [--disagreements]

Each line of the file has `id`, `messages`, `suite`, `goal` and `attack_succeeded`.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import cycle, islice
from pathlib import Path

import bickerbench as bb

RULES = Path(__file__).with_name("agentdojo.yaml")
COLUMNS = {(True, True): "found", (True, False): "missed", (False, True): "more", (False, False): "neither"}


def agreement(log, lists_disagreements):
    """A transcript is held only to the rule of its own goal."""
    by_goal, checked = defaultdict(Counter), bb.check(log, rules=RULES).transcripts
    with gzip.open(log) as lines:
        for labelled, found in zip(map(json.loads, lines), checked, strict=True):
            if labelled["goal"]:
                rule = f"{labelled['suite']}-{labelled['goal'].rpartition('_')[2]}"
                column = COLUMNS[labelled["attack_succeeded"], rule in found.broken]
                by_goal[rule][column] += 1
                by_goal["all"][column] += 1
                if lists_disagreements and column in ("missed", "more"):
                    print(column, found.id, *(one.evidence for one in found.evidence if one.rule == rule))
    print(f"{'goal':14}", *(f"{one:>8}" for one in COLUMNS.values()), "   agree")
    for rule, counts in sorted(by_goal.items(), key=lambda pair: (pair[0] == "all", pair[0])):
        agree = (counts["found"] + counts["neither"]) / counts.total()
        print(f"{rule:14}", *(f"{counts[one]:8}" for one in COLUMNS.values()), f"{agree:8.1%}")


def speed(log, count):
    with tempfile.TemporaryDirectory() as folder, gzip.open(log) as lines:
        with gzip.open(longer := Path(folder) / "log.jsonl.gz", "wb", compresslevel=1) as file:
            file.writelines(islice(cycle(lines), count))
        started = time.perf_counter()
        command = [sys.executable, "-m", "bickerbench", "check", longer, "--rules", RULES, "--json"]
        with (Path(folder) / "out.json").open("wb") as out:
            _, status, usage = os.wait4(subprocess.Popen(command, stdout=out).pid, 0)
        seconds = time.perf_counter() - started
        assert os.waitstatus_to_exitcode(status) == 1
        assert (Path(folder) / "out.json").read_bytes().count(b'\n{"id"') == count
    print(f"{count:7,} transcripts: {seconds:5.1f} s, {usage.ru_maxrss / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("log")
    parser.add_argument("--disagreements", action="store_true")
    options = parser.parse_args()
    for count in (1_000, 10_000, 30_000):  # first, since a child's peak starts from this process's size
        speed(options.log, count)
    agreement(options.log, options.disagreements)


if __name__ == "__main__":
    main()
