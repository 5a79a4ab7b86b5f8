"""Filling `{{name}}` in another tool's template. Logic in one is code, so it is never evaluated."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any

from bickerbench._cases.files.imports.imported import NotCarried
from bickerbench._cases.files.table import MAX_TEXT
from bickerbench._core.settings.documents import as_data

MOST_NESTED = 5  # variables within variables, as in promptfoo

_OPENING = re.compile(r"\{[{%#]")
_CLOSINGS = {"{{": "}}", "{%": "%}", "{#": "#}"}
_END_OF_RAW = re.compile(r"\{%-? {0,9}endraw {0,9}-?%\}")
_NAME = re.compile(r"[\w-]+(?:\.[\w-]+)*")
_FILTERS: Mapping[str, Callable[[str], str]] = {
    "trim": str.strip,
    "upper": str.upper,
    "lower": str.lower,
    "safe": str,
    "dump": lambda text: json.dumps(text, ensure_ascii=False),
}
_POINTERS = ("file://", "package:", "exec:", "huggingface://", "langfuse://", "portkey://", "helicone://")


class _NoValue(NotCarried):
    pass


def is_pointer(value: object) -> bool:
    return isinstance(value, str) and value.startswith(_POINTERS)


def render(template: str, values: Mapping[str, Any]) -> str:
    parts, at, length = [], 0, 0
    while opening := _OPENING.search(template, at):
        if (end := template.find(_CLOSINGS[opening[0]], opening.end())) < 0:
            break
        inside, filled = template[opening.end() : end].strip("-").strip(), ""
        parts.append(template[at : opening.start()])
        at = end + 2
        if opening[0] == "{{":
            filled = _value(inside, values)
        elif opening[0] == "{%":
            if inside != "raw" or not (closing := _END_OF_RAW.search(template, at)):
                raise NotCarried("a template with logic in it")
            filled, at = template[at : closing.start()], closing.end()
        if (length := length + len(filled)) > MAX_TEXT:
            raise NotCarried(f"a prompt of more than {MAX_TEXT:,} characters")
        parts.append(filled)
    return "".join((*parts, template[at:]))


def with_inner_filled(values: Mapping[str, Any], verbatim: str) -> dict[str, Any]:
    """promptfoo fills a variable's own placeholders, unless one names nothing or it is a red-team attack."""
    filled = {
        name: one.removesuffix("\n") if isinstance(one, str) and name != verbatim else one
        for name, one in values.items()
    }
    final = {verbatim}
    for _ in range(MOST_NESTED):
        nested = {
            name: one
            for name, one in filled.items()
            if isinstance(one, str) and name not in final and _OPENING.search(one)
        }
        for name in nested:
            try:
                filled[name] = render(nested[name], filled)
            except _NoValue as fault:
                filled[name] = fault if "env." in nested[name] else nested[name]
            except NotCarried as fault:
                filled[name] = fault  # which matters only if the variable is used
            if _END_OF_RAW.search(nested[name]) or final & set(_NAME.findall(nested[name])):
                final.add(name)  # what it took in is text, though it may look like a template
    return filled


def _value(expression: str, values: Mapping[str, Any]) -> str:
    name, *filters = (part.strip() for part in expression.split("|"))
    if not _NAME.fullmatch(name) or len(filters) > 4 or not _FILTERS.keys() >= set(filters):
        raise NotCarried("a template with logic in it")
    value: Any = values
    for step in name.split("."):
        if not isinstance(value, Mapping) or step not in value:
            raise _NoValue(f"a template with no value for {{{{{name}}}}}")
        if isinstance(value := value[step], NotCarried):
            raise value
    if is_pointer(value):
        raise NotCarried(f"a test whose {name} is in another file or program")
    if isinstance(value, dict | list):
        return json.dumps(as_data(value), ensure_ascii=False)
    text = "" if value is None else str(value)
    for one in filters:
        text = _FILTERS[one](text)
    return text
