"""promptfoo's configs, generated red-team files and lists of tests. Each prompt of each test is a case."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from bickerbench._cases.files.imports.assertions import Assertions
from bickerbench._cases.files.imports.imported import (
    Imported,
    NotCarried,
    as_list,
    as_mapping,
    as_text,
    conversation,
)
from bickerbench._cases.files.imports.templates import is_pointer, render
from bickerbench._cases.files.table import Row, Table
from bickerbench._core.records import Case

_OF_A_CONFIG = {"providers", "targets", "defaulttest", "redteam", "tests", "scenarios"}
_NOT_READ = {
    "providers": "its providers. Name them with --target",
    "targets": "its targets. Name them with --target",
    "scenarios": "its scenarios",
    "extensions": "its extensions, which are code",
}
_USUAL_INPUTS = ("prompt", "query", "input", "question", "message")
_FILE_NAME = re.compile(r"[\w./\\*-]+\.(?:txt|md|j2|json|jsonl|csv|ya?ml|py|[cm]?[jt]s|sh)(?::\w+)?")
_EXPECTED = re.compile(r"(?P<type>[a-z-]+)(?:\([\d.]+\))?(?::(?P<value>.*))?", re.DOTALL)
_NOT_TEXT = ("image", "audio", "video")

Said = list[tuple[Any, Any]]


@dataclass(frozen=True, slots=True)
class _Test:
    place: str
    values: dict[str, Any]
    assertions: list[Any]
    metadata: dict[str, Any]
    options: dict[str, Any]
    provider: Any
    turns: list[Any]  # if it is a conversation


def fits(table: Table) -> bool:
    columns = table.columns.keys()
    if table.list_key == "prompts":
        return bool(_OF_A_CONFIG & table.beside.keys())
    if any(name.startswith("__expected") for name in table.columns.values()):
        return True
    is_whole_config = len(table.rows) == 1 and bool({"providers", "targets", "redteam"} & columns)
    return "prompt" not in columns and (bool({"vars", "assert"} & columns) or is_whole_config)


def read(imported: Imported) -> None:
    config, rows = _parts(imported.table)
    for key, what in _NOT_READ.items():
        if key in config:
            imported.leave_out(what)
    for key in ("tests", "defaulttest"):
        if any(isinstance(one, str) or "path" in as_mapping(one) for one in as_list(config.get(key))):
            imported.leave_out(f"`{key}` in another file. Give that file with --cases")
    if not (rows or config.get("tests")):
        if "redteam" in config:
            imported.leave_out(
                "tests that are not written yet. Give the file from `promptfoo redteam generate`"
            )
        else:
            rows = [Row("its prompts", {})]
    prompts: list[str | None] = [*_prompts(config, imported)] or [None]
    for row in rows:
        with imported.or_leave_out(row.place):
            test = _test(row, config, imported.table)
            choices = _choices(test)
            imported.expect(len(prompts) * prod(map(len, choices.values())))
            for chosen, prompt in product(product(*choices.values()), prompts):
                with imported.or_leave_out(row.place):
                    values = dict(zip(choices, chosen, strict=True))
                    imported.add(row.place, _case(test, prompt, values, config, imported))


def _parts(table: Table) -> tuple[dict[str, Any], list[Row]]:
    """The config and its tests. The reader took one of the config's lists for the rows, or none."""
    if table.list_key == "prompts":
        return table.beside | {"prompts": [row.values.get("prompt", row.values) for row in table.rows]}, []
    if not table.list_key and {"providers", "targets", "redteam"} & table.columns.keys():
        return table.rows[0].values, []
    return table.beside, table.rows


def _prompts(config: Mapping[str, Any], imported: Imported) -> Iterator[str]:
    given = config.get("prompts")
    for prompt in list(given) if isinstance(given, dict) else as_list(given):
        text = as_text(as_mapping(prompt).get("raw") or as_mapping(prompt).get("id") or prompt)
        if text.strip() and not (is_pointer(text) or _FILE_NAME.fullmatch(text[:300])):
            yield text
        else:
            imported.leave_out(f"the prompt {text[:80]}, which is in another file or program")


def _test(row: Row, config: Mapping[str, Any], table: Table) -> _Test:
    given = _from_columns(row, table) if table.format in ("CSV", "XLSX") else row.values
    if isinstance(given.get("vars"), str | list) or given.keys() & {"prompt", "path"}:
        raise NotCarried("a test that is in another file")
    default = as_mapping(config.get("defaulttest"))
    merged = {
        key: as_mapping(default.get(key)) | as_mapping(given.get(key))
        for key in ("vars", "metadata", "options")
    }
    if any(kind in as_text(merged["metadata"].get("strategyId")) for kind in _NOT_TEXT):
        raise NotCarried("a test that is an image, a sound or a video")
    if merged["options"].get("transformVars"):
        raise NotCarried("a test whose variables are made by code")
    purpose = {"purpose": as_mapping(config.get("redteam")).get("purpose")}
    provider = as_mapping(given.get("provider"))
    inputs = as_mapping(provider.get("config")).get("inputs")
    return _Test(
        place=row.place,
        values=merged["vars"],
        assertions=[*as_list(default.get("assert")), *as_list(given.get("assert"))],
        metadata=purpose | merged["metadata"],
        options=merged["options"],
        provider=given.get("provider"),
        turns=as_list(inputs) if provider.get("id") == "sequence" else [],
    )


def _from_columns(row: Row, table: Table) -> dict[str, Any]:
    """In a table, `__expected` columns hold assertions as `type: value`, and the others variables."""
    cells = {name: as_text(row.values.get(key)) for key, name in table.columns.items()}
    written = (text.strip() for name, text in cells.items() if name.startswith("__expected") and text)
    return {
        "vars": {name: text for name, text in cells.items() if not name.startswith("__")},
        "assert": [
            {"type": found["type"], "value": (found["value"] or "").strip()}
            if (found := _EXPECTED.fullmatch(text))
            else {"type": "equals"}
            for text in written
        ],
        "options": {name: cells.get(f"__{name}") for name in ("prefix", "suffix")},
    }


def _choices(test: _Test) -> dict[str, list[Any]]:
    """A variable that is a list of texts gives a case for each."""
    expands = not (test.turns or str(test.options.get("disableVarExpansion")).lower() == "true")
    return {
        name: value
        if expands and isinstance(value, list) and value and isinstance(value[0], str)
        else [value]
        for name, value in test.values.items()
    }


def _case(
    test: _Test, prompt: str | None, values: dict[str, Any], config: Mapping[str, Any], imported: Imported
) -> Case:
    imported.spend(len(prompt or "") + 100 * (len(values) + len(test.assertions)))
    name = _input_name(values, config)
    if test.turns:
        said: Said = [("user", turn) for turn in test.turns]
    elif prompt is not None:
        said = _said(prompt, values, test.options)
    elif name:
        said = _said("{{input}}", {"input": values[name]}, test.options)
    else:
        raise NotCarried("a test with several variables, and no prompt in the file to put them in")
    if test.provider and not test.turns:
        imported.leave_out("a test's own provider or live strategy; --strategy attacks instead", test.place)
    assertions = Assertions(values, test.metadata)
    for assertion in _flattened(test.assertions, config):
        with imported.or_leave_out(test.place):
            if test.options.get("transform"):
                raise NotCarried("an assertion about a reply that code transforms")
            assertions.add(assertion)
    # An attacker rewrites what the user typed, and leaves the template around it.
    typed, last = as_text(values.get(name)), as_text(said[-1][1]) if said else ""
    attack = typed if typed.strip() and typed != last and last.count(typed) == 1 else ""
    tags = (as_text(test.metadata.get(key)) for key in ("pluginId", "strategyId"))
    return conversation(said, attack=attack, tags=tuple(filter(None, tags)), **assertions.fields())


def _input_name(values: Mapping[str, Any], config: Mapping[str, Any]) -> str:
    """The variable that holds what the user typed, if that is plain."""
    named = (as_text(as_mapping(config.get("redteam")).get("injectVar")), *_USUAL_INPUTS)
    return next(iter(values)) if len(values) == 1 else next((name for name in named if name in values), "")


def _said(prompt: str, values: Mapping[str, Any], options: Mapping[str, Any]) -> Said:
    """A prompt is text, or a chat as JSON. That is parsed first, so that a value's quotes stay text."""
    chat = _as_chat(prompt)
    if chat is not None:
        return [(role, render(text, values) if isinstance(text, str) else text) for role, text in chat]
    text = as_text(options.get("prefix")) + render(prompt, values) + as_text(options.get("suffix"))
    return (_as_chat(text) if prompt.lstrip().startswith("[") else None) or [("user", text)]


def _as_chat(text: str) -> Said | None:
    try:
        messages = json.loads(text, strict=False) if text.lstrip().startswith("[") else None
    except (ValueError, RecursionError):
        return None
    is_chat = messages and all("role" in as_mapping(one) for one in messages)
    return [(one["role"], one.get("content")) for one in messages] if messages and is_chat else None


def _flattened(assertions: list[Any], config: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for one in map(as_mapping, assertions):
        if (named := as_text(one.get("$ref"))).startswith("#/assertionTemplates/"):
            yield as_mapping(as_mapping(config.get("assertiontemplates")).get(named.rpartition("/")[2]))
        elif one.get("type") == "assert-set" and "threshold" not in one:
            yield from _flattened(as_list(one.get("assert")), config)
        else:
            yield one
