"""JSON Lines: lossless, a round a line."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, BinaryIO

from bickerbench._records import Round
from bickerbench._reports.source import ExportOptions, StoredRun


def round_as_data(round: Round) -> dict[str, Any]:
    derived = ("prompt", "reply", "outcome", "judge_outcome", "asr_score", "wrs_score")
    data = asdict(round)
    return {"round": data.pop("number"), **data, **{name: getattr(round, name) for name in derived}}


def write(runs: Iterable[StoredRun], file: BinaryIO, options: ExportOptions) -> None:
    for run in runs:
        for round in run.rounds(["vulnerable"] if options.breaches_only else []):
            file.write(json.dumps(round_as_data(round)).encode() + b"\n")
