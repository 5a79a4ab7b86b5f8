"""Cases as the data of a case file, which reads back as the same cases."""

import json
from collections.abc import Sequence
from typing import Any

import yaml

from bickerbench._cases.own_layout import FIELDS
from bickerbench._codec import encode
from bickerbench._records import Case


def case_values(case: Case) -> dict[str, Any]:
    """The fields that a file can give and that are not at their defaults."""
    values = {"id": case.id, "type": case.type} | json.loads(encode(case))
    return {name: value for name, value in values.items() if name in FIELDS}


def as_yaml(cases: Sequence[Case]) -> str:
    """With a blank line between cases, for editing by hand."""
    return "\n".join(
        yaml.safe_dump([case_values(case)], sort_keys=False, allow_unicode=True, width=100) for case in cases
    )
