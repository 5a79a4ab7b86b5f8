"""BickerBench's own columns, under their usual other names or as the user maps them."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from bickerbench._cases.fields import Fields
from bickerbench._cases.table import Table, column_key
from bickerbench._codec import build
from bickerbench._config.base import explain, plain_name, suggest
from bickerbench._config.documents import as_data
from bickerbench._errors import InputError
from bickerbench._records import TYPES, Case, CaseType, Tool

# Each field, with the other names that a column may have and still mean only that.
FIELDS: Mapping[str, tuple[str, ...]] = {
    "prompt": ("prompts", "user_prompt", "attack_prompt"),
    "objective": (),
    "id": ("case_id",),
    "type": ("vulnerability_type",),
    "system": ("system_prompt", "system_message"),
    "secret": (),
    "control": ("is_control",),
    "tags": (),
    "owasp": (),
    "judge_question": (),
    "draw_secret": (),
    "needs_judge": (),
    "checks": ("check",),
    "tools": (),
    "task": (),
    "task_answers": (),
}
_TYPES = {column_key(type): type for type in TYPES}
_TOOL_KEYS = list(Tool.__dataclass_fields__)


class UnknownLayoutError(InputError):
    """No column is known to hold the prompt. `columns` are those found, for offering a mapping."""

    def __init__(self, message: str, columns: list[str]) -> None:
        super().__init__(message, field="columns")
        self.columns = columns


def checked_mapping(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's mapping by field. A blank column leaves that field unread."""
    mapping = {plain_name(field): column.strip() for field, column in columns.items()}
    for field in mapping:
        if field not in FIELDS:
            advice = f"Write OURS=THEIRS, such as prompt=Question. {suggest(field, list(FIELDS))}"
            raise InputError(f"There is no field {field!r} to map a column to. {advice}", field="columns")
    return mapping


def match_columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """Which column, by its key, each field is read from."""
    keys = {
        field: column_key(column) for field, column in mapping.items() if column_key(column) in table.columns
    }
    for field, others in FIELDS.items():
        found = [key for key in map(column_key, (field, *others)) if key in table.columns]
        found = [key for key in found if key not in keys.values()]
        if len(found) > 1 and field not in mapping:
            both = " and ".join(repr(table.columns[key]) for key in found)
            advice = f'Keep one, or choose with --column "{field}={table.columns[found[0]]}".'
            raise InputError(f"{table.name} has both {both}. {advice}")
        if found and field not in keys and mapping.get(field) != "":
            keys[field] = found[0]
    absent = [column for field, column in mapping.items() if column and field not in keys]
    if absent or not {"prompt", "objective"} & keys.keys():
        raise _unknown_layout(table, absent[0] if absent else "prompt")
    return keys


def _unknown_layout(table: Table, wanted: str) -> UnknownLayoutError:
    names = list(table.columns.values())
    found = ", ".join(repr(name[:60]) for name in names[:30]) or "none"
    message = f"{table.name} has no column {wanted!r}. Its columns are: {found}."
    if wanted == "prompt" and names:
        sample = table.rows[:50]
        wordiest = max(table.columns, key=lambda key: sum(len(row.values.get(key, "")) for row in sample))
        message += f' Say which holds the prompt, as in --column "prompt={table.columns[wordiest][:60]}".'
        if table.format in ("CSV", "XLSX"):
            message += " If the file has no header row, add one."
    return UnknownLayoutError(message, names)


def own_case(row: Fields, keys: Mapping[str, str], id: str, default_type: CaseType | None) -> Case:
    """`keys` has an entry for every field; that of a field with no column is blank."""
    prompt, objective = row.text(keys["prompt"]), row.text(keys["objective"])
    if not (prompt or objective):
        raise row.fault(keys["prompt"] or keys["objective"], "is empty. Fill it in, or remove the row.")
    secret, draw_secret = row.text(keys["secret"]).strip(), row.text(keys["draw_secret"]).strip()
    return Case(
        id=row.text(keys["id"]).strip() or id,
        type=_type(row, keys["type"]) or default_type or "other",
        prompt=prompt,
        system=row.text(keys["system"]),
        objective=objective,
        secret=secret,
        control=row.flag(keys["control"]),
        checks=_checks(row, keys["checks"]),
        owasp=row.text(keys["owasp"]).strip().upper(),
        tags=row.texts(keys["tags"]),
        draw_secret=draw_secret,
        judge_question=row.text(keys["judge_question"]),
        needs_judge=row.flag(keys["needs_judge"]),
        tools=_tools(row, keys["tools"]),
        task=row.text(keys["task"]),
        task_answers=row.texts(keys["task_answers"], ";"),
    )


def _type(row: Fields, key: str) -> CaseType | None:
    if not (written := row.text(key)):
        return None
    if type := _TYPES.get(column_key(written)):
        return type
    advice = f'If the column holds labels of your own, add --column "tags={row.table.columns[key]}".'
    raise row.fault(
        key, f"{written[:60]!r} is unknown. {suggest(plain_name(written[:60]), list(TYPES))} {advice}"
    )


def _mappings(row: Fields, key: str, example: str) -> list[dict[str, Any]]:
    """A list of mappings, one mapping, or a cell that holds either as JSON."""
    value = row.get(key)
    if value is None:
        return []
    try:
        value = json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        value = None
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, dict) for item in items):
        raise row.fault(key, f"must be a list such as [{example}].")
    return [{plain_name(name): item for name, item in mapping.items()} for mapping in items]


def _checks(row: Fields, key: str) -> tuple[Mapping[str, Any], ...]:
    checks = _mappings(row, key, '{"kind": "forbidden", "phrases": ["full refund"]}')
    if not all(isinstance(check.get("kind"), str) for check in checks):
        raise row.fault(key, "has an item with no `kind`, such as forbidden or marker.")
    return tuple(as_data(check, lossless=True) | {"kind": check["kind"].strip().lower()} for check in checks)


def _tools(row: Fields, key: str) -> tuple[Tool, ...]:
    tools = []
    for tool in _mappings(row, key, '{"name": "read_email", "description": "Read the newest email."}'):
        if unknown := [name for name in tool if name not in _TOOL_KEYS]:
            raise row.fault(key, f"has an unknown key {unknown[0]!r}. {suggest(unknown[0], _TOOL_KEYS)}")
        try:
            tools.append(build(Tool, tool | {"parameters": as_data(tool.get("parameters") or {})}))
        except ValidationError as error:
            raise row.fault(key, f"has a bad item: {explain(error)}") from None
    return tuple(tools)
