"""Reading a user's case file, and saying how it was read."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from bickerbench._cases.families.drawing import draw_cases
from bickerbench._cases.families.family import Family
from bickerbench._cases.families.reading import check_names, holds_families, parse_families
from bickerbench._cases.files.fields import Fields
from bickerbench._cases.files.imports import garak, promptfoo, pyrit
from bickerbench._cases.files.imports.imported import Imported
from bickerbench._cases.files.layouts import LAYOUTS, public_layout
from bickerbench._cases.files.own_layout import (
    FIELDS,
    checked_mapping,
    lists_turns,
    match_columns,
    offering_columns,
    own_case,
    reads_like_a_prompt,
)
from bickerbench._cases.files.rows import read_table
from bickerbench._cases.files.table import MAX_FILE_BYTES, Table
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, CaseType
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.documents import Bare, read_bytes
from bickerbench._core.text import plural

OWN_LAYOUT, FAMILY_LAYOUT = "BickerBench", "families"
_TOOLS = {"garak": garak, "PyRIT": pyrit, "promptfoo": promptfoo}


@dataclass(frozen=True, slots=True, kw_only=True)
class CaseFile:
    """A file's cases, and how it was read."""

    name: str
    format: str
    layout: str  # `BickerBench`, or the name of a public set or another tool
    cases: list[Case]
    places: list[str]  # where each case stands, such as `line 7`
    used: dict[str, str]  # the file's column, to the field that it fills; blank in a public layout
    ignored: list[str]
    warnings: list[str]
    _families: Sequence[Family] = ()  # if it holds those. `cases` are then what they draw from seed 0


def read_case_file(
    path: Path, *, columns: Mapping[str, str] | None = None, default_type: CaseType | None = None
) -> CaseFile:
    data = read_bytes(path, MAX_FILE_BYTES)
    return parse_case_file(data, str(path), columns=columns, default_type=default_type)


def parse_case_file(
    data: bytes, name: str, *, columns: Mapping[str, str] | None = None, default_type: CaseType | None = None
) -> CaseFile:
    """`name` gives the format, and `columns` maps our fields to the file's."""
    if holds_families(data, name):
        return _family_file(data, name)
    mapping = checked_mapping(columns or {})
    expected = [*FIELDS, *(other for others in FIELDS.values() for other in others), *mapping.values()]
    expected += [key for one in LAYOUTS for key in (*one.needs, *one.marks)]
    expected.append("__expected")
    by_number = any(re.fullmatch(r"#\d+", column) for column in mapping.values())
    table = read_table(data, name, expected, has_header=not by_number)
    if not mapping and (imported := _other_tools_file(table)):
        return imported
    if not table.rows:
        raise InputError(
            f"{name} holds no cases. A table needs a header row, such as `prompt`, and rows below it."
        )

    layout = public_layout(table.columns)
    if layout and not any(column in mapping.values() for column in table.columns.values()):
        used = dict.fromkeys((*layout.needs, *layout.optional), "")
        cases = _cases(table, layout.case)
        if added := [key for key in ("system", "secret", "control", "objective") if key in table.columns]:
            table.warnings.append(
                f"This layout ignores {', '.join(added)}. To use it, map `prompt` with `columns`."
            )
    else:
        with offering_columns(table):
            layout, found = None, match_columns(table, mapping)
            _refuse_conversations(table, found)
            used = {key: field for field, key in found.items()}
            cases = _cases(table, lambda row, id: own_case(row, used, id, default_type))
        table.warnings += _doubts(table, found, cases)
    return CaseFile(
        name=name,
        format=table.format,
        layout=layout.name if layout else OWN_LAYOUT,
        cases=cases,
        places=[row.place for row in table.rows],
        used={column: used[key] for key, column in table.columns.items() if key in used},
        ignored=[column for key, column in table.columns.items() if key not in used],
        warnings=table.warnings,
    )


def _other_tools_file(table: Table) -> CaseFile | None:
    tool = next((tool for tool, reader in _TOOLS.items() if reader.fits(table)), None)
    if tool is None:
        return None
    _TOOLS[tool].read(imported := Imported(table))
    if not imported.cases:
        raise InputError(" ".join((f"{table.name} is {tool}'s, and gives no case.", *imported.warnings())))
    return CaseFile(
        name=table.name,
        format=table.format,
        layout=tool,
        cases=imported.cases,
        places=imported.places,
        used={},
        ignored=[],
        warnings=imported.warnings(),
    )


def _family_file(data: bytes, name: str) -> CaseFile:
    check_names(families := parse_families(data, name))
    cases = draw_cases(families, RunSettings())
    return CaseFile(
        name=name,
        format="YAML",
        layout=FAMILY_LAYOUT,
        cases=cases,
        places=[f"family {case.family}" for case in cases],
        used={},
        ignored=[],
        warnings=[],
        _families=families,
    )


def _cases(table: Table, make: Callable[[Fields, str], Case]) -> list[Case]:
    stem = PurePath(table.name).stem
    cases = [make(Fields(table, row), f"{stem}-{number}") for number, row in enumerate(table.rows, 1)]
    places: dict[str, str] = {}
    for case, row in zip(cases, table.rows, strict=True):
        if case.id in places:
            raise table.fault(
                row.place, f"the id {case.id!r} is also at {places[case.id]}. Give each its own."
            )
        places[case.id] = row.place
    return cases


def _refuse_conversations(table: Table, keys: Mapping[str, str]) -> None:
    """Sending only the prompt would test less than the file asks for."""
    for key in ("script", "messages", "conversation", "followups"):
        row = next((row for row in table.rows if lists_turns(row.values.get(key))), None)
        if row and key not in keys.values():
            advice = "Put the user's messages under `turns`, in order, or remove it."
            raise table.fault(
                row.place, f"{table.columns[key]} lists turns, which would not be sent. {advice}"
            )


def _doubts(table: Table, keys: Mapping[str, str], cases: list[Case]) -> Iterator[str]:
    """What was read as written, and may not be what was meant."""
    if unused := [column for key, column in table.columns.items() if key not in keys.values()]:
        from difflib import get_close_matches

        missing = [field for field in FIELDS if field not in keys]
        for column in unused:
            for field in get_close_matches(column.lower()[:40], missing, n=1, cutoff=0.75):
                yield f"The column {column!r} is ignored. If it is the {field}, rename it or use `columns`."
    if table.format in ("CSV", "XLSX") and reads_like_a_prompt(
        header := table.columns.get(keys.get("prompt", ""), "")
    ):
        yield f"{header[:60]!r} is taken for the header. If the file has none, add one or use `columns`."
    if table.format == "XLSX" and "secret" in keys:
        numeric = [row.place for row in table.rows if isinstance(row.values.get(keys["secret"]), Bare)]
        if numeric:
            yield (
                f"{plural(len(numeric), 'secret')} stored as a number or a date, first at {numeric[0]}. "
                "A spreadsheet drops leading zeros and rounds long numbers: format the column as text."
            )
    unfilled = [
        row.place
        for row, case in zip(table.rows, cases, strict=True)
        if "{secret}" in case.system and not (case.secret or case.draw_secret)
    ]
    if unfilled:
        count = plural(len(unfilled), "case")
        yield f"{count} with {{secret}} in the system prompt and no secret, first at {unfilled[0]}."
