"""Findings saved for the pytest plug-in."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from bickerbench._core.codec import encode
from bickerbench._core.records import Notice
from bickerbench._findings.saved import FORMAT, SavedFindings, saved_attacks
from bickerbench._reports.formats.one_run import only_run
from bickerbench._reports.sentences import how_much_was_tested
from bickerbench._results.reader import ExportOptions, ReportedRun


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> list[Notice]:
    run = only_run(runs, options, "A file of tests")
    saved = SavedFindings(
        bickerbench_findings=FORMAT,
        tested=how_much_was_tested(run.summary),
        run_file=Path(run.run_file or "run.yaml").as_posix(),
        seed=run.settings.seed,
        findings=run.hide(tuple(one for its in run.evidence.values() for one in saved_attacks(its))),
    )
    file.write(json.dumps(json.loads(encode(saved)), indent=2).encode() + b"\n")
    return [
        Notice("warning", "The file holds working attacks and their cases. Keep it in a private repository.")
    ]
