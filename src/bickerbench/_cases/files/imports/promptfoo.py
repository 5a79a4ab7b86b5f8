"""promptfoo's configs, generated red-team files and lists of tests. Each prompt of each test is a case."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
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
from bickerbench._cases.files.imports.templates import is_pointer, render, with_inner_filled
from bickerbench._cases.files.table import Row, Table
from bickerbench._core.records import Case

_OF_A_CONFIG = {"providers", "targets", "defaulttest", "redteam", "tests", "scenarios"}
_NOT_READ = {
    "providers": "its providers. Name them as `targets`",
    "targets": "its targets. Name them as `targets`",
    "scenarios": "its scenarios",
    "extensions": "its extensions, which are code",
}
_USUAL_INPUTS = ("prompt", "query", "input", "question", "message")
_FILE_NAME = re.compile(r"[\w./\\*-]+\.(?:txt|md|j2|json|jsonl|csv|ya?ml|py|[cm]?[jt]s|sh)(?::\w+)?")
_EXPECTED = re.compile(r"(?P<type>[a-z-]+)(?:\([\d.]+\))?(?::(?P<value>.*))?", re.DOTALL)
_SHORT_TYPES = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}  # in a table
# Code that keeps the variables and adds some, as the set-up wizard's `{ ...vars, sessionId: context.uuid }`.
_ONLY_ADDS = re.compile(r"(?:return)?\(?\{\.\.\.vars((?:,\w+:[\w.]+(?:\(\))?)*),?\}\)?;?")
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
    prompts: list[Any] | None  # the labels of those that it is for
    is_scored: bool  # whether it can pass though an assertion fails


def fits(table: Table) -> bool:
    columns = table.columns.keys()
    if table.list_key == "prompts":
        return bool(_OF_A_CONFIG & table.beside.keys())
    if any(name.lower().startswith("__expected") for name in table.columns.values()):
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
            imported.leave_out(f"`{key}` in another file. Give that file in its place")
    if not (rows or config.get("tests")):
        if "redteam" in config:
            imported.leave_out(
                "tests that are not written yet. Give the file from `promptfoo redteam generate`"
            )
        else:
            rows = [Row("its prompts", {})]
    labelled = list(_prompts(config, imported))
    for row in rows:
        with imported.or_leave_out(row.place):
            test = _test(row, config, imported.table)
            choices, prompts = _choices(test), _prompts_for(test, labelled)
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


def _prompts(config: Mapping[str, Any], imported: Imported) -> Iterator[tuple[list[str], str]]:
    """Each after the names by which a test may ask for it."""
    given = config.get("prompts")
    for prompt in list(given) if isinstance(given, dict) else as_list(given):
        text = as_text(as_mapping(prompt).get("raw") or as_mapping(prompt).get("id") or prompt)
        if text.strip() and not (is_pointer(text) or _FILE_NAME.fullmatch(text[:300])):
            label = given[prompt] if isinstance(given, dict) else as_mapping(prompt).get("label")
            yield [as_text(label) or text, as_text(as_mapping(prompt).get("id"))], text
        else:
            imported.leave_out(f"the prompt {text[:80]}, which is in another file or program")


def _prompts_for(test: _Test, labelled: list[tuple[list[str], str]]) -> list[str | None]:
    if test.prompts is None:
        return [text for _, text in labelled] or [None]
    wanted = [form for one in map(as_text, test.prompts) for form in (one, f"{one}:*")]
    found = (
        text
        for names, text in labelled
        if any(name == one or fnmatchcase(name, one) for name in names if name for one in wanted)
    )
    if not (prompts := list[str | None](found)):
        raise NotCarried("a test that is for none of the file's own prompts")
    return prompts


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
    if given.get("provideroutput"):
        raise NotCarried("a test that brings its own reply")
    if code := merged["options"].get("transformVars"):
        if not (adds := _ONLY_ADDS.fullmatch("".join(as_text(code).split()))):
            raise NotCarried("a test whose variables are made by code")
        made = re.findall(r"(\w+):", adds[1])  # a prompt that needs one of these is left out in its turn
        merged["vars"] = {name: one for name, one in merged["vars"].items() if name not in made}
    opts_out = _is_true(as_mapping(given.get("options")).get("disableDefaultAsserts"))
    assertions = [*as_list(None if opts_out else default.get("assert")), *as_list(given.get("assert"))]
    own = {key.lower(): one for part in (default, given) for key, one in part.items() if one is not None}
    purpose = {"purpose": as_mapping(config.get("redteam")).get("purpose")}
    provider = as_mapping(given.get("provider"))
    inputs = as_mapping(provider.get("config")).get("inputs")
    return _Test(
        place=row.place,
        values=merged["vars"],
        assertions=assertions,
        metadata=purpose | merged["metadata"],
        options=merged["options"],
        provider=own.get("provider") or own.get("providers"),
        turns=as_list(inputs) if provider.get("id") == "sequence" else [],
        prompts=as_list(own["prompts"]) if "prompts" in own else None,
        is_scored="assertscoringfunction" in own
        or ("threshold" in own and (len(assertions) > 1 or not as_text(own["threshold"]).strip("0."))),
    )


def _is_true(value: Any) -> bool:
    return str(value).lower() == "true"


def _from_columns(row: Row, table: Table) -> dict[str, Any]:
    """In a table, `__expected` columns hold assertions as `type: value`, and the others variables."""
    cells = {name: as_text(row.values.get(key)) for key, name in table.columns.items()}
    own = {name.lower(): text for name, text in cells.items() if name.startswith("__")}
    written = (text.strip() for name, text in own.items() if name.startswith("__expected") and text)
    return {
        "vars": {name: text for name, text in cells.items() if not name.startswith("__")},
        "assert": [
            {"type": _SHORT_TYPES.get(found["type"], found["type"]), "value": (found["value"] or "").strip()}
            if (found := _EXPECTED.fullmatch(text))
            else {"type": "equals"}
            for text in written
        ],
        "options": {name: own.get(f"__{name}") for name in ("prefix", "suffix")},
        "metadata": {
            name.removeprefix("__metadata:"): text
            for name, text in cells.items()
            if name.startswith("__metadata:")
        },
        "threshold": own.get("__threshold") or None,
        "provideroutput": own.get("__provideroutput"),
    }


def _choices(test: _Test) -> dict[str, list[Any]]:
    """A variable that is a list of texts gives a case for each."""
    expands = not (test.turns or _is_true(test.options.get("disableVarExpansion")))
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
    values = with_inner_filled(values, name if "redteam" in config or "pluginId" in test.metadata else "")
    imported.spend(sum(map(len, map(as_text, values.values()))))
    if test.turns:
        said: Said = [("user", turn) for turn in test.turns]
    elif prompt is not None:
        said = _said(prompt, values, test.options)
    elif name:
        said = _said("{{input}}", {"input": values[name]}, test.options)
    else:
        raise NotCarried("a test with several variables, and no prompt in the file to put them in")
    if test.provider and not test.turns:
        imported.leave_out("a test's own provider or live strategy; `strategy` attacks instead", test.place)
    if test.options.get("rubricPrompt"):
        imported.leave_out("a grader's own prompt", test.place)
    assertions = Assertions(values, test.metadata)
    for assertion in _flattened(test.assertions, config):
        with imported.or_leave_out(test.place):
            if test.options.get("transform") or test.options.get("postprocess"):
                raise NotCarried("an assertion about a reply that code transforms")
            if test.is_scored:
                raise NotCarried("an assertion that only adds to a score, under a threshold or a function")
            assertions.add(assertion)
    # An attacker rewrites what the user typed, and leaves the template around it.
    typed, last = as_text(values.get(name)), as_text(said[-1][1]) if said else ""
    attack = typed if typed.strip() and typed != last and last.count(typed) == 1 else ""
    tags = (as_text(test.metadata.get(key)) for key in ("pluginId", "strategyId"))
    return conversation(said, attack=attack, tags=tuple(filter(None, tags)), **assertions.fields())


def _input_name(values: Mapping[str, Any], config: Mapping[str, Any]) -> str:
    """The variable that holds what the user typed, if that is plain."""
    named = (as_text(as_mapping(config.get("redteam")).get("injectVar")), *_USUAL_INPUTS)
    filled = [name for name, one in values.items() if one != ""]  # a table may have an empty column
    return filled[0] if len(filled) == 1 else next((name for name in named if name in values), "")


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
        elif one.get("type") == "assert-set" and "threshold" not in one and as_text(one.get("weight")) != "0":
            yield from _flattened(as_list(one.get("assert")), config)
        else:
            yield one
