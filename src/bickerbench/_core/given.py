"""Functions and `Model`s that a program hands over. A run stores only their names."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from inspect import signature
from types import MappingProxyType
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Model
from bickerbench._core.records import Case
from bickerbench._core.settings.base import listed, plain_name

FUNCTION, OBJECT = "function", "object"  # the providers of such names; the first is a kind of check too
_ROLES = ("target", "targets", "attacker", "judge")

# Set only for the length of a `using` block, and only for the task or thread that is in it.
_IN_USE: ContextVar[Mapping[str, Any]] = ContextVar("given", default=MappingProxyType({}))


@contextmanager
def using(*objects: Any, **named: Any) -> Iterator[None]:
    """Hand over again, for this block, the functions, `Model`s or cases that a stored run was given."""
    found = _Found()
    for one in objects:
        (found.case if isinstance(one, Case) else found.model)(one)
    token = _IN_USE.set({**_IN_USE.get(), **found.objects, **named})
    try:
        yield
    finally:
        _IN_USE.reset(token)


@contextmanager
def by_name(settings: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """The settings with a name in place of each object, which is in use in the block."""
    found = _Found()
    plain = {name: found.setting(plain_name(name), value) for name, value in settings.items()}
    with using(**found.objects):
        yield plain


def in_use() -> Mapping[str, Any]:
    return _IN_USE.get()


def given_as(name: str, place: str = "") -> Any:
    """A check is known by its place too, since lambdas and closures share names."""
    if (found := in_use().get(place, in_use().get(name))) is None:
        raise InputError(
            f"This run was given {name}, a Python object that cannot be stored. {how_to_give(name)}"
        )
    return found


def how_to_give(*names: str) -> str:
    return (
        f"To resume or follow it up, call from Python inside `with bickerbench.using({', '.join(names)}):`."
    )


def _is_object(value: object) -> bool:
    return isinstance(value, Model) or callable(value)


def _name_of(value: Any) -> str:
    value = getattr(value, "func", value)  # a partial
    return str(getattr(value, "__name__", type(value).__name__)).strip("<>")


class _Found:
    def __init__(self) -> None:
        self.objects: dict[str, Any] = {}

    def setting(self, name: str, value: Any) -> Any:
        many = isinstance(value, list | tuple)
        if name in _ROLES:
            return [self.model(one) for one in value] if many else self.model(value)
        if name == "cases" and (many or isinstance(value, Case)):
            return [self.case(one) if isinstance(one, Case) else one for one in listed(value)]
        return self._checks(value, "the run") if name == "checks" and value else value

    def model(self, value: Any) -> Any:
        """It may stand alone, or under `model` or `python` beside a model's other settings."""
        fields = dict(value) if isinstance(value, Mapping) else {"model": value}
        if callable(reset := fields.get("reset")):
            self.objects[name := _name_of(reset)] = reset
            value = fields = fields | {"reset": f"{FUNCTION}:{name}"}
        key = next((key for key in ("model", "python") if _is_object(fields.get(key))), None)
        if key is None:
            return value
        if isinstance(one := fields.pop(key), type):
            raise InputError(f"{one.__name__} is a class. Give an instance of it.", field="targets")
        name = str(fields.get("label") or _name_of(one))
        if self.objects.setdefault(name, one) != one:
            example = '{"model": bot, "label": "second"}'
            raise InputError(f"Two objects are called {name}. Give one a label: {example}.", field="targets")
        fields["label"] = name
        if not isinstance(one, Model) and {"system", "messages"} & signature(one).parameters.keys():
            fields.setdefault("owns_system", False)  # it will see a case's system prompt
        return fields | {"model": f"{OBJECT if isinstance(one, Model) else FUNCTION}:{name}"}

    def case(self, case: Case) -> Case:
        return replace(case, checks=self._checks(case.checks, case.id)) if case.checks else case

    def _checks(self, checks: Any, owner: str) -> tuple[Any, ...]:
        described = []
        for number, check in enumerate(listed(checks), 1):
            if callable(check):
                self.objects[place := f"check {number} of {owner}"] = check
                check = {"kind": FUNCTION, "name": _name_of(check), "place": place}
            described.append(check)
        return tuple(described)
