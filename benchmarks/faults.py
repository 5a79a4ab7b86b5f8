"""A run with 20% passing faults and 20 kills, against a clean one: python -m benchmarks.faults"""

import tempfile
from dataclasses import asdict
from pathlib import Path

from tests.support.chaos import compare_with_clean_run

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        found = compare_with_clean_run(Path(folder), cases=48, rounds=10, kills=20)
    for name, value in asdict(found).items():
        print(f"{name.replace('_', ' '):28}{value}")
    sound = found.same_rounds and found.same_scores and not (found.errors or found.stored_yet_requested_again)
    raise SystemExit(0 if sound else 1)
