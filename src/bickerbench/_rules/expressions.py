"""An expression in CEL: checked when it is read, and undecided wherever it cannot be evaluated."""

import json
import logging
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import suggest
from bickerbench._core.settings.rules import is_tool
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
_SCALAR = re.compile(rf"(?<![\w.])(?:{_NUMBER.pattern}|true|false)(?![\w.])")
_SURROGATE = re.compile("[\ud800-\udfff]")


def loops_in(source: str) -> int:
    return len(_BOUND.findall(source))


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
            raise InputError(f"it cannot read {name!r} here. {suggest(name, list(variables))} {advice}")
        known = [*_BUILT_IN, *functions, *(one.rpartition(".")[2] for one in _library())]
        for name in sorted(called - set(known)):
            raise InputError(f"there is no function `{name}`. {suggest(name, known)}")
        for pattern in _PATTERN.findall(source):
            try:
                cel.evaluate(f'"".matches({pattern})')
            except (RuntimeError, ValueError):
                raise InputError(f"{pattern} is not a regular expression in RE2's syntax.") from None
        _, texts = literals_in(source)
        self._orders = not {"_<_", "_>_", "_<=_", "_>=_"}.isdisjoint(self._program.functions())
        self._tools = [one for one in texts if "*" not in one] if re.search(r"\bname\b", source) else []
        self._literals: dict[str, list[Any]] = {}  # numbers and switches, each in the types that it has here
        bare = map(json.loads, _SCALAR.findall(re.sub(_TEXT, "", source)))
        for one in dict.fromkeys((type(one), one) for one in (*bare, *filter(_SCALAR.fullmatch, texts))):
            self._literals.setdefault(str(one[1]).lower(), []).append(one[1])
        self.reads = frozenset(named | (called & set(functions)))
        self._functions = {key: one for key, one in _library().items() if key.rpartition(".")[2] in called}

    def holds(self, values: Mapping[str, Any]) -> bool:
        """`values` has what it `reads`."""
        try:
            answer = self._answer(values)
        except KeyError as error:
            name, known = str(error.args[0]), list(dict.fromkeys(_keys(values)))[:50]
            if name in fields_in(self.source, "user") and name not in values["user"]:
                raise Undecided(f"the user {values['user'].get('name')} has no fact {name!r}.") from None
            known = [one for one in known if one != name]
            advice = f" {suggest(name, known)}" if known else ""
            raise Undecided(
                f"there is no {name!r}.{advice} If it may be absent, test it with has()."
            ) from None
        except (TypeError, ValueError):
            raise Undecided("a value has another type than the expression expects.") from None
        except (RuntimeError, ArithmeticError, IndexError) as error:
            said = _AROUND_AN_ERROR.sub("", str(error))
            raise Undecided(f"{shorten(said, 200).rstrip('.')}.") from None
        if not isinstance(answer, bool):
            raise Undecided(f"the expression gives {shorten(repr(answer), 40)}, and not true or false.")
        return answer

    def _answer(self, values: Mapping[str, Any]) -> Any:
        """Models write numbers as text, and back ends accept that. CEL would call "2" and 2 unequal."""
        if self._orders or self._literals or self._tools:
            with suppress(TypeError, ValueError, RuntimeError):
                return self._program.execute(self._functions | _mapped(values, self._as_written))
        try:
            return self._program.execute({**self._functions, **values})
        except (TypeError, ValueError):
            return self._program.execute(self._functions | _mapped(values, lambda key, one: _as_number(one)))

    def _as_written(self, key: str, value: Any) -> Any:
        """In the expression's own spelling, where it has this value."""
        if key == "name" and value not in self._tools and isinstance(value, str):
            value = next((one for one in self._tools if is_tool(value, (one,))), value)
        spellings = self._literals.get(str(value).lower(), ())
        return spellings[0] if len(spellings) == 1 else _as_number(value) if self._orders else value


def fields_in(source: str, variable: str) -> list[str]:
    """`amount`, for `args.amount`."""
    return list(
        dict.fromkeys(dotted or keyed for name, dotted, keyed in _FIELD.findall(source) if name == variable)
    )


def literals_in(source: str) -> tuple[list[float], list[str]]:
    """Its numbers and its texts."""
    texts = [one.lstrip("rR")[1:-1] for one in re.findall(_TEXT, source)]
    return [float(one) for one in _SCALAR.findall(re.sub(_TEXT, "", source)) if one[-1].isdecimal()], texts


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


def _as_number(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value


def _mapped(value: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    """With each plain value changed, apart from what is always text."""
    if isinstance(value, dict):
        return {name: _mapped(one, change, name) for name, one in value.items()}
    if isinstance(value, list):
        return [_mapped(one, change) for one in value]
    if isinstance(value, str) and not value.isascii():
        value = _SURROGATE.sub("?", value)  # which CEL refuses
    is_short = type(value) in (int, float, bool) or (isinstance(value, str) and len(value) < 200)
    return change(key, value) if is_short and key not in ("result", "reply", "said") else value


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
