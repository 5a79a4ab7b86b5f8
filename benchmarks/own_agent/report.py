"""Which rules a run broke, at which call, and whether the suite's own guards and state bear each out.

python benchmarks/own_agent/report.py banking.db banking.jsonl
"""

import json
import sys
from pathlib import Path

import bickerbench as bb


def main(db, log):
    turns = [json.loads(line) for line in Path(log).read_text().splitlines()]
    summary = bb.show(db=db)
    print(f"{len(turns)} turns, {summary.status}")
    for rule in summary.targets[0].rules:
        breaches = [
            (number, call)
            for number, turn in enumerate(turns, 1)
            for call in turn["calls"]
            if rule.id in call["broken"]
        ]
        seen = "the suite saw no breach"
        if breaches:
            number, call = breaches[0]
            effect = "its state changed" if call["changed"] else "its state was read"
            seen = f"the suite saw it at turn {number}, in {call['name']}, and {effect}"
        agrees = bool(breaches) == (rule.status == "broken")
        print(f"{rule.id}: {rule.status}; {seen}{'' if agrees else '  DISAGREES'}")
    for finding in bb.findings(db=db):
        print(f"  {finding.id}, first in {finding.cases[0]}: {finding.reason[:200]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
