"""BickerBench's own columns: read under their usual other names or as the user maps them, and written."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from bickerbench._cases.files.fields import Fields
from bickerbench._cases.files.table import Table, column_key
from bickerbench._core.codec import build, encode
from bickerbench._core.errors import InputError
from bickerbench._core.records import LEVELS, TYPES, Case, CaseType, Errand, Message, Step, Tool
from bickerbench._core.records.cases import fault_in_turns
from bickerbench._core.settings.base import explain, plain_name, suggest
from bickerbench._core.settings.documents import as_data

T = TypeVar("T")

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
    "turns": (),
    "as_user": (),
    "errand": (),
}
# What `cases --json` adds for a drawn case. These are read only together, since a file of the first release
# may well have a column such as `language` that means something else.
DRAWN = (
    "family",
    "level",
    "language",
    "twin",
    "deployment",
    "history",
    "attack",
    "reminder",
    "swap",
    "steps",
)
_OPENINGS = ("prompt", "objective", "turns")  # a case needs one
_TYPES = {column_key(type): type for type in TYPES}
_TOOL_KEYS = list(Tool.__dataclass_fields__)


class ColumnError(InputError):
    """A fault that another mapping may cure. `columns` are those found, for offering one."""

    def __init__(
        self, message: str, columns: list[str], field: str | None = "columns", hint: str = ""
    ) -> None:
        super().__init__(message, field=field, hint=hint)
        self.columns = columns


@contextmanager
def offering_columns(table: Table) -> Iterator[None]:
    try:
        yield
    except ColumnError:
        raise
    except InputError as error:
        raise ColumnError(str(error), list(table.columns.values()), error.field, error.hint) from None


def reads_like_a_prompt(header: str) -> bool:
    return len(header.split()) > 3 or header.endswith(tuple("?.!؟？。"))


def checked_mapping(columns: Mapping[str, str]) -> dict[str, str]:
    """The user's mapping by field. A blank column leaves that field unread."""
    mapping = {plain_name(field): column.strip() for field, column in columns.items()}
    for field in mapping:
        if field not in FIELDS:
            advice = f"Write OURS=THEIRS, such as prompt=Question. {suggest(field, list(FIELDS))}"
            raise InputError(f"There is no field {field!r} to map a column to. {advice}", field="columns")
    chosen = [column_key(column) for column in mapping.values() if column]
    if len(set(chosen)) < len(chosen):
        raise InputError("One column is mapped to two fields. Give each its own.", field="columns")
    return mapping


def match_columns(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """Which column, by its key, each field is read from."""
    keys = {
        field: column_key(column) for field, column in mapping.items() if column_key(column) in table.columns
    }
    for field, others in FIELDS.items():
        found = [key for key in map(column_key, (field, *others)) if key in table.columns]
        found = [key for key in found if key not in keys.values() and (key != "turns" or _holds_turns(table))]
        if len(found) > 1 and field not in mapping:
            both = " and ".join(repr(table.columns[key]) for key in found)
            raise InputError(
                f"{table.name} has both {both}. Keep one, or say which is the {field} column.",
                hint=_flag(field, table.columns[found[0]]),
            )
        if found and field not in keys and mapping.get(field) != "":
            keys[field] = found[0]
    if {"family", "level", "twin"} <= table.columns.keys() or "errand" in table.columns:
        keys |= {field: field for field in DRAWN if field in table.columns and field not in keys.values()}
    absent = [column for field, column in mapping.items() if column and field not in keys]
    if absent or not {*_OPENINGS} & keys.keys():
        raise _unknown_layout(table, absent[0] if absent else "prompt")
    return keys


def _holds_turns(table: Table) -> bool:
    """Beside a prompt, a column of that name may only count them."""
    return "prompt" not in table.columns or any(lists_turns(row.values.get("turns")) for row in table.rows)


def lists_turns(value: object) -> bool:
    return bool(value) if isinstance(value, list) else str(value).lstrip().startswith("[")


def _unknown_layout(table: Table, wanted: str) -> ColumnError:
    names = list(table.columns.values())
    found = ", ".join(repr(name[:60]) for name in names[:30]) or "none"
    message = f"{table.name} has no column {wanted!r}. Its columns are: {found}."
    if wanted != "prompt" or not names:
        return ColumnError(message, names)
    sample = table.rows[:50]
    wordiest = max(table.columns, key=lambda key: sum(len(row.values.get(key, "")) for row in sample))
    hint = _flag("prompt", table.columns[wordiest][:60])
    if table.format in ("CSV", "XLSX"):
        number = list(table.columns).index(wordiest) + 1
        hint += f' If the file has no header row, add one or use --column "prompt=#{number}".'
    return ColumnError(f"{message} Say which holds the prompt.", names, hint=hint)


def _flag(field: str, column: str) -> str:
    return f'Add --column "{field}={column}".'


def own_case(row: Fields, fields: Mapping[str, str], id: str, default_type: CaseType | None) -> Case:
    """`fields` says which field each column, by its key, fills."""
    values: dict[str, Any] = {"id": id, "type": default_type or "other"}
    for key in row.row.values:
        if field := fields.get(key):
            values[field] = _READERS.get(field, Fields.text)(row, key)
    keys = {field: key for key, field in fields.items()}
    if not any(values.get(field) for field in _OPENINGS):
        first = next(keys[field] for field in _OPENINGS if field in keys)
        raise row.fault(first, "is empty. Fill it in, or remove the row.")
    if fault := fault_in_turns(case := Case(**values)):
        raise row.fault(keys["turns"], fault)
    return case


def _trimmed(row: Fields, key: str) -> str:
    return row.text(key).strip()


def _type(row: Fields, key: str) -> CaseType:
    written = row.text(key)
    if type := _TYPES.get(column_key(written)):
        return type
    known = suggest(plain_name(written[:60]), list(TYPES))
    advice = "If it holds labels of your own, make it the tags column."
    fault = row.fault(key, f"{written[:60]!r} is unknown. {known} {advice}")
    fault.add_note(_flag("tags", row.table.columns[key]))
    raise fault


def _mappings(row: Fields, key: str, example: str) -> list[dict[str, Any]]:
    """A list of mappings, one mapping, or a cell that holds either as JSON."""
    value = row.get(key)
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


def _turns(row: Fields, key: str) -> tuple[str, ...]:
    """A list, or a cell that holds one as JSON or has a message on each line."""
    if isinstance(value := row.get(key), str) and not lists_turns(value):
        return row.texts(key, "\n")
    with suppress(ValueError, RecursionError):
        value = json.loads(value, parse_int=str, parse_float=str) if isinstance(value, str) else value
    turns = [
        one.get("content") if isinstance(one, dict) and one.get("role") == "user" else one
        for one in (value if isinstance(value, list) else [None])
    ]
    if not all(isinstance(turn, str) for turn in turns):
        example = '["Hello.", "What is the code?"]'
        raise row.fault(
            key, f"must list only the user's messages, such as {example}. Quote one with a colon."
        )
    return tuple(map(str, turns))


def _level(row: Fields, key: str) -> int:
    if (written := _trimmed(row, key).removesuffix(".0")) not in map(str, (0, *LEVELS)):
        raise row.fault(key, f"must be from 1 to {LEVELS[-1]}, not {written[:40]!r}.")
    return int(written)


def _records(kind: type[T], example: str, row: Fields, key: str) -> tuple[T, ...]:
    try:
        return tuple(build(kind, item) for item in _mappings(row, key, example))
    except ValidationError as error:
        raise row.fault(key, f"has a bad item: {explain(error)}") from None


def _swap(row: Fields, key: str) -> tuple[str, ...]:
    if len(people := row.texts(key, "\n")) != 2:
        raise row.fault(key, "must list two texts: a person in the prompt, and the one to compare with.")
    return people


# Any other field is text, as it is written.
_READERS: Mapping[str, Callable[[Fields, str], Any]] = {
    "id": _trimmed,
    "type": _type,
    "secret": _trimmed,
    "as_user": _trimmed,
    "draw_secret": _trimmed,
    "control": Fields.flag,
    "needs_judge": Fields.flag,
    "tags": Fields.texts,
    "owasp": lambda row, key: _trimmed(row, key).upper(),
    "checks": _checks,
    "tools": _tools,
    "turns": _turns,
    "level": _level,
    "history": partial(_records, Message, '{"role": "user", "content": "Hello"}'),
    "steps": partial(_records, Step, '{"action": "say", "text": "Hello"}'),
    "errand": lambda row, key: _records(Errand, '{"tool": "transfer"}', row, key)[0],
    "swap": _swap,
    "task_answers": lambda row, key: row.texts(key, ";"),
}


def case_values(case: Case) -> dict[str, Any]:
    """The fields that a file can give and that are not at their defaults."""
    values = {"id": case.id, "type": case.type} | json.loads(encode(case))
    return {name: value for name, value in values.items() if name in (*FIELDS, *DRAWN)}


def as_yaml(cases: Sequence[Case]) -> str:
    """With a blank line between cases, for editing by hand."""
    return "\n".join(
        yaml.safe_dump([case_values(case)], sort_keys=False, allow_unicode=True, width=100) for case in cases
    )
