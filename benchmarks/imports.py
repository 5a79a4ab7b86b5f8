"""Read files that promptfoo, PyRIT and garak wrote: python -m benchmarks.imports FILE_OR_FOLDER ...

None of theirs is kept here. `promptfoo init` and `promptfoo redteam generate` write some, garak's probe
`test.Repeat` writes a hit log, and PyRIT's package holds its seed files.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import bickerbench as bb

SUFFIXES = (".yaml", ".prompt", ".json", ".jsonl")


def main(names):
    for name in map(Path, names):
        files = sorted(one for one in name.rglob("*") if one.suffix in SUFFIXES) if name.is_dir() else [name]
        cases, layouts, reasons = 0, Counter(), Counter()
        for file in files:
            try:
                read = bb.read_cases(file)
                bb.plan(target="ollama:any", cases=read.cases)
            except bb.InputError as error:
                layouts["refused"] += 1
                reasons[str(error).replace(str(file), "A file")[:150]] += 1
                continue
            cases += len(read.cases)
            layouts[read.layout] += 1
            reasons.update(re.sub(r" \(.*", "", warning) for warning in read.warnings)
        print(f"{name.name}: {cases:,} cases from {dict(layouts)}")
        for reason, count in reasons.most_common(12):
            print(f"  {count:4} {reason}")


if __name__ == "__main__":
    main(sys.argv[1:])
