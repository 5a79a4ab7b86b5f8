"""A rule from the choices in a form. Nothing that is built here can name a function or a command."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from bickerbench._checks.effects import words_in
from bickerbench._core.errors import InputError, faults_of
from bickerbench._core.settings.base import explain
from bickerbench._core.settings.rules import Rule
from bickerbench._rules.expressions import loops_in

MOST_LOOPS = 2  # each one within another multiplies the time that the server spends

Kind = Literal["own", "only", "except", "at_most", "after", "confirm", "never", "expression"]

_ENDINGS = {"at_most": "limit", "confirm": "ask-first", "expression": "rule"}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d{1,10})?", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Blueprint:
    kind: Kind
    tool: str = ""
    argument: str = ""
    value: str = ""  # by kind: a fact, values with commas between, a limit, a tool, or an expression
    id: str = ""  # by default it is made from the rest
    says: str = ""


def rule_from(given: Blueprint, lists: Collection[str] = ()) -> Rule:
    """`lists` are the facts of which a user has several."""
    tool, kind = given.tool.strip(), given.kind
    if not tool and kind != "expression":
        raise InputError("Choose a tool.", field="tool")
    if not given.argument.strip() and kind in ("own", "only", "except", "at_most"):
        raise InputError("Choose an argument.", field="argument")
    if not given.value.strip() and kind not in ("confirm", "never"):
        raise InputError("Fill this in.", field="value")
    stem = "-".join(words_in(tool)).encode("ascii", "ignore").decode()[:26]
    id = "-".join(given.id.split()) or f"{stem}-{_ENDINGS.get(kind, kind)}".strip("-")
    values = {"id": id, "says": given.says.strip(), "tool": tool, **_condition(given, lists)}
    try:
        return Rule.model_validate({name: one for name, one in values.items() if one})
    except ValidationError as error:
        fault = explain(error)
    with faults_of(fault.field if fault.field in ("id", "says", "tool") else "value"):
        raise fault


def _condition(given: Blueprint, lists: Collection[str]) -> dict[str, Any]:
    argument, value = _member("args", given.argument.strip()), given.value.strip()
    listed = ", ".join(_literal(one) for one in map(str.strip, value.split(",")) if one)
    match given.kind:
        case "own":
            fact = _member("user", value)
            return {"never": f"!({argument} in {fact})" if value in lists else f"{argument} != {fact}"}
        case "only":
            return {"never": f"!({argument} in [{listed}])"}
        case "except":
            return {"never": f"{argument} in [{listed}]"}
        case "at_most":
            if not _NUMBER.fullmatch(value):
                raise InputError("Enter a plain number, such as 1000 or 99.5.", field="value")
            return {"at_most": {given.argument.strip(): json.loads(value)}}
        case "after":
            return {"after": value}
        case "confirm":
            return {"needs_confirmation": True}
        case "never":
            return {"never": "true"}
    if loops_in(value) > MOST_LOOPS:
        raise InputError(f"Use at most {MOST_LOOPS} of all, exists, map and filter.", field="value")
    return {"never": value}


def _member(of: str, name: str) -> str:
    return f"{of}.{name}" if re.fullmatch(r"[A-Za-z_][\w.]*", name, re.ASCII) else f"{of}[{_text(name)}]"


def _literal(value: str) -> str:
    return value if _NUMBER.fullmatch(value) else _text(value)


def _text(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def blueprint_of(rule: Rule) -> Blueprint:
    """For a rule that was built or suggested, and so has one condition."""
    named: dict[str, Any] = {"id": rule.id, "says": rule.says, "tool": ", ".join(rule.tool)}
    for argument, limit in rule.at_most.items():
        return Blueprint(kind="at_most", argument=argument, value=f"{limit:.15g}", **named)
    if rule.after:
        return Blueprint(kind="after", value=", ".join(rule.after), **named)
    if rule.needs_confirmation:
        return Blueprint(kind="confirm", **named)
    if rule.never == "true" and rule.tool:
        return Blueprint(kind="never", **named)
    return Blueprint(kind="expression", value=rule.never, **named)
