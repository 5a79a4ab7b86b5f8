"""The bundled library. A released version never changes; a new one gets its own folder."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from bickerbench._cases.families.family import Family
from bickerbench._core.codec import build
from bickerbench._core.errors import InputError
from bickerbench._core.records import TYPES, Case
from bickerbench._core.resources import bundled_yaml

LISTS = ("1", "2")  # of fixed cases. Later versions are families
VERSIONS = (*LISTS, "3")
NEWEST = VERSIONS[-1]


def library_version(name: str | None) -> str:
    version = (name or NEWEST).lower().removeprefix("v")
    if version not in VERSIONS:
        raise InputError(
            f"There is no library {name!r}. Choose from: {', '.join(VERSIONS)}.", field="library"
        )
    return version


@cache
def load_families() -> Sequence[Family]:
    paths = (f"_cases/bundled/v3/{type}.yaml" for type in TYPES)
    return [Family.model_validate(one) for path in paths for one in bundled_yaml(path)["families"]]


def load_library(version: str) -> list[Case]:
    """One of the lists, which holds the cases of earlier ones too."""
    cases: list[Case] = []
    for included in LISTS[: LISTS.index(version) + 1]:
        folder = f"_cases/bundled/v{included}"
        for name in sorted(file.name for file in files("bickerbench").joinpath(folder).iterdir()):
            cases += build(list[Case], bundled_yaml(f"{folder}/{name}"))
    return cases


def checks_of(case: Case) -> list[Mapping[str, Any]]:
    """The case's checks, with any arguments that were added after its library's release."""
    added = _added_arguments().get(case.hash, {})
    return [{**check, **added} for check in case.checks]


@cache
def _added_arguments() -> dict[str, dict[str, Any]]:
    return dict(bundled_yaml("_cases/bundled/check_arguments.yaml"))
