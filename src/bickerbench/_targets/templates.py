"""Templates with `{{input}}` and `${VARIABLE}`, filled in one pass so that a prompt is never read as one."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
AS_NUMBER = ":number"  # as in ${PIN:number}, which a body sends without quotes
VARIABLE = re.compile(rf"\$\{{(\w+)(?:{AS_NUMBER})?\}}")
_EITHER = re.compile(f"{PLACEHOLDER.pattern}|{VARIABLE.pattern}")


def placeholders(template: Any) -> set[str]:
    return {name for text in _texts(template) for name in PLACEHOLDER.findall(text)}


def variables(template: Any) -> set[str]:
    return {name for text in _texts(template) for name in VARIABLE.findall(text)}


def fill_json(template: Any, inputs: Mapping[str, Any], environment: Mapping[str, str]) -> Any:
    """A placeholder that stands alone becomes a JSON value of its own type."""
    if isinstance(template, dict):
        return {key: fill_json(item, inputs, environment) for key, item in template.items()}
    if isinstance(template, list):
        items = [fill_json(item, inputs, environment) for item in template]
        return items[:-1] + items[-1] if _opens_a_conversation(template) else items
    if not isinstance(template, str):
        return template
    if alone := PLACEHOLDER.fullmatch(template):
        return inputs[alone[1]]
    text = fill_text(template, inputs, environment)
    is_number = VARIABLE.fullmatch(template) and AS_NUMBER in template and re.fullmatch(r"-?\d{1,100}", text)
    return int(text) if is_number else text


def _opens_a_conversation(template: list[Any]) -> bool:
    """Fixed turns, such as a system prompt, may stand before `{{messages}}`."""
    if len(template) < 2 or template[-1] != "{{messages}}":
        return False
    return all(isinstance(one, dict) and {"role", "type"} & one.keys() for one in template[:-1])


def fill_text(
    template: str, inputs: Mapping[str, Any], environment: Mapping[str, str], *, url: bool = False
) -> str:
    """A variable that `environment` lacks is left as it is written."""

    def filled(match: re.Match[str]) -> str:
        if match[2]:
            return environment.get(match[2], match[0])
        text = as_text(inputs[match[1]])
        return quote(text, safe="", errors="replace") if url else text

    return _EITHER.sub(filled, template)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _texts(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield template
    elif isinstance(template, dict | list | tuple):
        for item in template.values() if isinstance(template, dict) else template:
            yield from _texts(item)
