"""JSON Lines: lossless, a round a line."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from bickerbench._core.codec import fields_of
from bickerbench._core.records import Round
from bickerbench._reports.rows import coverage_of, scores_of
from bickerbench._results.reader import ExportOptions, ReportedRun

_DERIVED = ("prompt", "reply", "outcome", "judge_outcome", "basis", "asr_score", "wrs_score")


def write(runs: Iterable[ReportedRun], file: BinaryIO, options: ExportOptions) -> None:
    # ASCII, so that NUL and lone surrogates survive and no reader finds a line break inside a line.
    encoder = json.JSONEncoder(default=fields_of)
    for run in runs:
        for round in run.rounds(options.outcomes):
            file.write(encoder.encode(_line(round, run)).encode() + b"\n")


def round_as_data(round: Round) -> dict[str, Any]:
    """The round's fields under their public names. Records inside it are left as they are."""
    return {
        **{"round" if name == "number" else name: value for name, value in fields_of(round).items()},
        **{name: getattr(round, name) for name in _DERIVED},
    }


def _line(round: Round, run: ReportedRun) -> dict[str, Any]:
    return {
        **coverage_of(round, run),
        **round_as_data(round),
        **scores_of(round, run),
        "verdicts": run.verdicts(round),
        "reviews": run.reviews.get(round.id, ()),
        "case_definition": run.cases[round.case],
    }
