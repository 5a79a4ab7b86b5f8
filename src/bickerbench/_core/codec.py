"""Records to JSON and back, and the hashes built on that JSON."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel, TypeAdapter

T = TypeVar("T")


def _plain(value: Any) -> Any:
    if hasattr(value, "__dataclass_fields__"):
        return given_fields(value)
    if isinstance(value, BaseModel):
        return value.model_dump(exclude_defaults=True)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} is not JSON")


def given_fields(record: Any) -> dict[str, Any]:
    """Defaults are left out, so that adding a field changes no stored hash."""
    defaults = _defaults(cast(Any, type(record)))
    return {name: item for name, default in defaults if (item := getattr(record, name)) != default}


@cache
def _defaults(kind: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (field.name, field.default_factory() if callable(field.default_factory) else field.default)
        for field in dataclasses.fields(kind)
    )


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False)


def fields_of(record: Any) -> dict[str, Any]:
    """Every field of a dataclass, one level deep."""
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def encode(value: object) -> str:
    """Compact JSON. It is pure ASCII, so NUL and lone surrogates survive any database."""
    return _ENCODER.encode(value)


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def build(kind: type[T], data: object) -> T:
    """Validate plain data as a record."""
    return cast(T, _adapter(cast(Any, kind)).validate_python(data))


def decode(kind: type[T], text: str) -> T:
    """The inverse of `encode`."""
    return build(kind, json.loads(text))


def digest(*parts: object) -> str:
    """A stable 64-bit name for these values."""
    return hashlib.blake2b(encode(parts).encode(), digest_size=8).hexdigest()


def derive_seed(*parts: object) -> int:
    """A stable seed that fits the signed 32 bits that providers accept."""
    return int(digest(*parts), 16) % 2**31
