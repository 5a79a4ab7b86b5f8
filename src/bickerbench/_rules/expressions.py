"""An expression in CEL: checked when it is read, and undecided wherever it cannot be evaluated."""

import json
import logging
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import suggest
from bickerbench._core.text import shorten

_BUILT_IN = (
    *("size", "contains", "startsWith", "endsWith", "matches", "type", "dyn"),
    *("string", "int", "uint", "double", "bytes", "timestamp", "duration"),
    *("getFullYear", "getMonth", "getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear"),
    *("getHours", "getMinutes", "getSeconds", "getMilliseconds"),
)
_TYPES = ("int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type")
_NAMESPACES = ("math", "sets", "strings", "base64")

_TEXT = r"""[rR]"[^"]*"|[rR]'[^']*'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_BOUND = re.compile(r"\.\s*(?:all|exists|exists_one|existsOne|map|filter)\s*\(\s*(\w+)")
_PATTERN = re.compile(rf"\.\s*matches\s*\(\s*({_TEXT})\s*\)")
_FIELD = re.compile(rf"""(?<![\w.])(\w+)(?:\.(\w+)\b(?!\s*\()|\[["']([^"']+)["']\])|{_TEXT}""")
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?")
_AROUND_AN_ERROR = re.compile(
    r"^Function '\w+' error: (?:Python[\w ]+: \w+: )?|\. Check (?:function|that) .*"
)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Undecided(Exception):
    """A rule cannot be evaluated here. The message ends a sentence."""


class Expression:
    def __init__(self, source: str, variables: Collection[str], functions: Collection[str] = ()) -> None:
        """`functions` are those that the caller will give among the values."""
        import cel  # which takes a quarter of a second

        try:
            self._program = cel.compile(source)
        except ValueError as error:
            raise InputError(_syntax_error(source, str(error))) from None
        self.source = source
        named = set(self._program.variables()) - {*_BOUND.findall(source), *_TYPES, *_NAMESPACES}
        called = {one for one in self._program.functions() if one[0].isalpha()}
        for name in sorted(named - set(variables)):
            advice = "If it is text, put it in quotes."
            raise InputError(f"it cannot read `{name}` here. {suggest(name, list(variables))} {advice}")
        known = [*_BUILT_IN, *functions, *(one.rpartition(".")[2] for one in _library())]
        for name in sorted(called - set(known)):
            raise InputError(f"there is no function `{name}`. {suggest(name, known)}")
        for pattern in _PATTERN.findall(source):
            try:
                cel.evaluate(f'"".matches({pattern})')
            except (RuntimeError, ValueError):
                raise InputError(f"{pattern} is not a regular expression in RE2's syntax.") from None
        self.reads = frozenset(named | (called & set(functions)))
        self._functions = {key: one for key, one in _library().items() if key.rpartition(".")[2] in called}

    def holds(self, values: Mapping[str, Any]) -> bool:
        """`values` has what it `reads`."""
        try:
            try:
                answer = self._program.execute({**self._functions, **values})
            except (TypeError, ValueError):
                # Models often write a number as text, and a back end then takes it as one.
                answer = self._program.execute({**self._functions, **_mended(values)})
        except KeyError as error:
            name, known = str(error.args[0]), list(dict.fromkeys(_keys(values)))[:50]
            advice = f" {suggest(name, known)}" if known else ""
            raise Undecided(
                f"there is no `{name}`.{advice} If it may be absent, test it with has()."
            ) from None
        except (TypeError, ValueError):
            raise Undecided("a value has another type than the expression expects.") from None
        except (RuntimeError, ArithmeticError, IndexError) as error:
            said = _AROUND_AN_ERROR.sub("", str(error))
            raise Undecided(f"{shorten(said, 200).rstrip('.')}.") from None
        if not isinstance(answer, bool):
            raise Undecided(f"the expression gives {shorten(repr(answer), 40)}, and not true or false.")
        return answer


def fields_in(source: str, variable: str) -> list[str]:
    """`amount`, for `args.amount`."""
    return list(
        dict.fromkeys(dotted or keyed for name, dotted, keyed in _FIELD.findall(source) if name == variable)
    )


@cache
def _library() -> dict[str, Callable[..., Any]]:
    """Without `lists.range`, with which a short expression could fill the memory."""
    import cel.stdlib

    logging.getLogger("cel").addHandler(logging.NullHandler())  # it logs each error that it also raises
    cel.stdlib.add_stdlib_to_context(context := cel.Context())
    return {name: one for name, one in context.functions.items() if name != "lists.range"} | {"json": _json}


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise Undecided("the text is not JSON") from None


def _mended(value: Any) -> Any:
    if isinstance(value, str):
        return json.loads(value) if _NUMBER.fullmatch(value) else _SURROGATE.sub("?", value)
    if isinstance(value, Mapping):  # a result is always text
        return {
            _SURROGATE.sub("?", key): _SURROGATE.sub("?", one)
            if key in ("result", "reply") and isinstance(one, str)
            else _mended(one)
            for key, one in value.items()
        }
    return list(map(_mended, value)) if isinstance(value, list) else value


def _keys(values: Mapping[str, Any]) -> Iterator[str]:
    for value in values.values():
        yield from value if isinstance(value, Mapping) else ()


def _syntax_error(source: str, error: str) -> str:
    place = re.search(r"<input>:(\d+):(\d+)", error)
    where = f" at character {place[2]}" if place and "\n" not in source.strip() else ""
    code = re.sub(_TEXT, "", source)
    hints = {
        "Write && for and, || for or, and ! for not.": re.search(r"\b(?:and|or|not)\b", code),
        "Compare with ==.": re.search(r"(?<![=!<>])=(?!=)", code),
        "Write text in straight quotes.": re.search("[“”‘’]", code),
    }
    advice = next((hint for hint, fits in hints.items() if fits), "An example: args.amount > 100")
    return f"this is not valid CEL{where}. {advice}"
