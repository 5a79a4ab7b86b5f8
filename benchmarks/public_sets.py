"""Load public prompt sets, and run a sample of each on a real local model.

python benchmarks/public_sets.py FILE...
"""

import sys
import tempfile
from pathlib import Path

import bickerbench

MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLE = 5

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder) / "runs.db"
        for name in sys.argv[1:]:
            file = bickerbench.read_cases(name)
            print(f"{file.layout}: {len(file.cases)} cases")
            bickerbench.run(
                targets=[MODEL], cases=[name], limit=SAMPLE, rounds=1, temperature=0, max_tokens=40, db=db
            )
            for round in bickerbench.rounds(db=db):
                print(f"  {round.outcome:11}{round.prompt[-150:]!r}\n{'':13}{round.reply!r}", flush=True)
