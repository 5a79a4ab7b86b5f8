"""What all settings have in common: forgiving names, and errors in plain words."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from bickerbench._core.errors import InputError
from bickerbench._core.text import shorten

Name = TypeVar("Name", bound=str)


def plain_name(name: object) -> str:
    """`Max-Tokens`, `max tokens` and `max_tokens` are one name."""
    return "_".join(str(name).lower().replace("-", " ").split())


def listed(value: Any) -> list[Any]:
    """A list of one may be written as that one."""
    return list(value) if isinstance(value, list | tuple) else [value]


class BadKey(ValueError):
    """A fault at one key of the mapping that is being read."""

    def __init__(self, key: str | int, message: str) -> None:
        super().__init__(message)
        self.key = key


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    synonyms: ClassVar[Mapping[str, str]] = {}
    nested: ClassVar[Mapping[str, str]] = {}  # settings that messages name alone, and what each goes under

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values under their fields' names. A blank value means the default."""
        named: dict[str, Any] = {}
        for key, value in values.items():
            name = cls.synonyms.get(plain_name(key), plain_name(key))
            if name in cls.nested:
                raise BadKey(key, f"{name} goes under {cls.nested[name]}: {{{name}: ...}}. Move it there.")
            if name not in cls.model_fields:
                raise BadKey(key, f"unknown setting {key!r}. {suggest(name, list(cls.model_fields))}")
            if name in named:
                raise BadKey(key, f"{name!r} is given twice. Keep one.")
            if value is not None:
                named[name] = value
        return named

    @model_validator(mode="before")
    @classmethod
    def _use_canonical_names(cls, values: Any) -> Any:
        return cls.canonical(values) if isinstance(values, Mapping) else values


def suggest(name: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def known_name(given: object, known: Sequence[Name], field: str) -> Name:
    """The one of `known` that was meant, in whatever case it was written."""
    if found := next((name for name in known if name == plain_name(given)), None):
        return found
    raise InputError(f"{given!r} is no {field}. {suggest(plain_name(given), list(known))}", field=field)


def explain(error: ValidationError, where: str = "") -> InputError:
    """The first fault, as one sentence that names its setting."""
    fault = error.errors()[0]
    path = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "missing":
        message = "it is missing. Add it."
    elif fault["type"] != "value_error":
        message = f"{message[0].lower()}{message[1:]}, not {shorten(repr(fault['input']), 60)}."
    field = str(fault["loc"][0]) if fault["loc"] else None
    cause = fault.get("ctx", {}).get("error")
    explained = InputError(": ".join(part for part in (where, path, message) if part), field=field)
    explained._reason = message
    return explained._under(*fault["loc"], *([cause.key] if isinstance(cause, BadKey) else []))
