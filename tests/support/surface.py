"""What programs may rely on, a promise a line.

To record additions: python -m tests.support.surface > tests/fixtures/surface.txt
"""

import argparse
import dataclasses
import inspect
import tempfile
import typing
from pathlib import Path

import bickerbench as bb
from bickerbench._cli.main import build_parser
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._store.database import opened
from bickerbench._web.app import create_app
from bickerbench._web.site import Site


def _signature(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "" if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD) else f" at {position}"
        yield f"python {name}({parameter.name}{place})"


def _members(name, kind):
    fields = [field.name for field in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return [f"{name}.{member}" for member in {*fields, *vars(kind)} if member[0] != "_"]


def _records_in(annotation, found):
    """Add the records that a value of this type can hold, at any depth."""
    if dataclasses.is_dataclass(annotation) and annotation not in found:
        found.add(annotation)
        inner = typing.get_type_hints(annotation).values()
    else:
        inner = typing.get_args(annotation)
    for one in inner:
        _records_in(one, found)


def _returned():
    """Users cannot import these records, but they read their fields."""
    public, found = [getattr(bb, name) for name in bb.__all__], set()
    for value in public:
        _records_in(typing.get_type_hints(value)["return"] if inspect.isfunction(value) else value, found)
    return [line for kind in found.difference(public) for line in _members(f"returned {kind.__name__}", kind)]


def _python():
    for name in bb.__all__:
        yield f"python {name}"
        value = getattr(bb, name)
        if inspect.isfunction(value):
            yield from _signature(name, value)
        elif inspect.isclass(value):
            yield from _members(f"python {name}", value)
    for kind, settings in (("run", RunSettings), ("model", ModelSettings)):
        yield from (f"setting {kind}.{name}" for name in settings.model_fields)


def _flags(parser, command="bickerbench"):
    yield f"command {command}"
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from _flags(inner, f"{command} {name}")
        elif action.dest != "help":
            yield from (f"command {command} {flag}" for flag in action.option_strings)


def _routes():
    with tempfile.TemporaryDirectory() as folder, opened(Path(folder, "empty.db")) as database:
        paths = create_app(Site(database, {}, sign_in=False)).openapi()["paths"]
    for path, operations in paths.items():
        for method, operation in operations.items():
            yield f"route {method.upper()} {path}"
            queries = (one["name"] for one in operation.get("parameters", []) if one["in"] == "query")
            yield from (f"route {method.upper()} {path}?{name}" for name in queries)


def surface():
    return sorted({*_python(), *_returned(), *_flags(build_parser()), *_routes()})


if __name__ == "__main__":
    print("\n".join(surface()))
