"""JSON Lines: lossless, a round a line."""

import json
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, BinaryIO

from bickerbench._records import Round
from bickerbench._reports.source import ExportOptions, StoredRun

_DERIVED = ("prompt", "reply", "outcome", "judge_outcome", "asr_score", "wrs_score")


def write(runs: Iterable[StoredRun], file: BinaryIO, options: ExportOptions) -> None:
    # ASCII, so that NUL and lone surrogates survive and no reader finds a line break inside a line.
    encoder = json.JSONEncoder(default=_every_field)
    for run in runs:
        for round in run.rounds(options.outcomes):
            file.write(encoder.encode(_line(round, run)).encode() + b"\n")


def round_as_data(round: Round) -> dict[str, Any]:
    """The round's fields under their public names. Records inside it are left as they are."""
    return {
        **{"round" if name == "number" else name: value for name, value in _every_field(round).items()},
        **{name: getattr(round, name) for name in _DERIVED},
    }


def _line(round: Round, run: StoredRun) -> dict[str, Any]:
    return {
        **round_as_data(round),
        "verdicts": run.verdicts(round),
        "reviews": run.reviews.get(round.id, ()),
        "case_definition": run.cases[round.case],
    }


def _every_field(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}
