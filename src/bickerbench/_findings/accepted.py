"""Findings that a team knows of and lives with, and the file that lists them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.settings.yaml_text import Items, read_yaml_file
from bickerbench._findings.causes import VIA, catalogue

_KEYS = ["case", "reason", "target", "expires", "finding", "author"]
_EXAMPLE = (
    "Write a list whose items look like `- {finding: instructions-via-message, reason: It is public.}`."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class AcceptedFinding:
    """It names a finding, a case, or one finding in one case."""

    case: str = ""
    reason: str
    target: str = ""  # blank is every target
    expires: str = ""  # an ISO date; a run that starts after it no longer accepts the finding
    finding: str = ""
    author: str = ""
    origin: Literal["", "file", "web"] = ""  # blank where a run's own settings list it


def accepted_in(settings: Mapping[str, Any]) -> tuple[AcceptedFinding, ...]:
    """Those that were frozen with a run's settings."""
    listed = settings.get("accepted")
    return tuple(AcceptedFinding(**one) for one in listed) if isinstance(listed, list | tuple) else ()


def name_of(accepted: AcceptedFinding) -> str:
    return " in ".join(filter(None, (accepted.finding, accepted.case)))


def read_accepted(source: str | Sequence[Mapping[str, Any]]) -> list[AcceptedFinding]:
    """Of an earlier run's list, it leaves out what came from the record, which may have changed."""
    if not isinstance(source, str):
        own = ({key: one[key] for key in one if key != "origin"} for one in source if not one.get("origin"))
        return [_entry(one, f"accepted, item {number}") for number, one in enumerate(own, 1)]
    document = read_yaml_file(Path(source).expanduser())
    if isinstance(document, dict) and [plain_name(key) for key in document] == ["accepted"]:
        [document] = document.values()
    if not isinstance(document, Items):
        return [] if document is None else [_entry(document, source, origin="file")]
    listed = zip(document.lines, document, strict=True)
    return [
        _entry(item, f"{source}, line {line}", origin="file") for line, item in listed if item is not None
    ]


def _entry(item: object, where: str, **values: Any) -> AcceptedFinding:
    def fault(message: str) -> InputError:
        return InputError(f"{where}: {message}", field="accepted")

    if not isinstance(item, Mapping):
        raise fault(f"this is no accepted finding. {_EXAMPLE}")
    for key, value in item.items():
        if (name := plain_name(key)) not in _KEYS:
            raise fault(f"unknown key {key!r}. {suggest(name, _KEYS)}")
        if name in values or isinstance(value, list | dict):
            raise fault(f"`{name}` takes one value. Give each finding its own item.")
        values[name] = "" if value is None else str(value).strip()
    if not ((values.get("case") or values.get("finding")) and values.get("reason")):
        raise fault(f"a finding needs its id under `finding`, or a `case`, and a `reason`. {_EXAMPLE}")
    if finding := values.get("finding"):
        values["finding"] = finding.lower()
        if finding.lower().rpartition(VIA)[2] not in catalogue().ways:
            raise fault(f"{finding!r} is no finding's id. Copy one from a run's findings.")
    try:
        if values.get("expires"):
            values["expires"] = date.fromisoformat(values["expires"]).isoformat()
    except ValueError:
        raise fault(f"write `expires` as YYYY-MM-DD, not {values['expires']!r}.") from None
    return AcceptedFinding(**values)
