"""Reading a user's case file."""

import csv
import json
from collections.abc import Mapping
from pathlib import Path

import yaml
from pydantic import ValidationError

from bickerbench._codec import build
from bickerbench._config.base import explain
from bickerbench._errors import InputError
from bickerbench._records import Case, CaseType


def read_cases(
    path: Path, *, columns: Mapping[str, str] | None = None, default_type: CaseType = "other"
) -> list[Case]:
    """`default_type` is for rows that name none."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            if path.suffix.lower() == ".csv":
                rows = list(csv.DictReader(file))
            elif path.suffix.lower() == ".jsonl":
                rows = [json.loads(line) for line in file if line.strip()]
            else:
                rows = yaml.safe_load(file)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path}: {error}", field="cases") from None
    cases = []
    for number, row in enumerate(rows, 1):
        given = {name: value for name, value in row.items() if value not in ("", None)}
        try:
            cases.append(build(Case, {"id": f"{path.stem}-{number}", "type": default_type, **given}))
        except ValidationError as error:
            raise explain(error, f"{path}, row {number}") from None
    return cases
