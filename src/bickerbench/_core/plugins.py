"""Providers, attackers, checks and export formats, found through entry points."""

import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal, get_args

from bickerbench._core.errors import InputError

Group = Literal["providers", "attackers", "checks", "formats"]


def _is_plug_in(point: EntryPoint) -> bool:
    return not point.value.startswith("bickerbench.")


@cache
def _installed_on(path: tuple[str, ...]) -> dict[tuple[str, str], EntryPoint]:
    """Scanning reads every installed package, so it is done once for each import path."""
    installed = entry_points()
    return {
        (group, point.name): point
        for group in get_args(Group)
        # Ours come first, so that a plug-in keeps its name when a later release takes it too.
        for point in sorted(installed.select(group=f"bickerbench.{group}"), key=_is_plug_in)
    }


class Plugins:
    """What is installed, built-ins included. Nothing is imported until it is asked for."""

    def __init__(self) -> None:
        self._points = _installed_on(tuple(sys.path))

    def names(self, group: Group) -> list[str]:
        return sorted(name for its_group, name in self._points if its_group == group)

    def load(self, group: Group, name: str) -> Any:
        key, noun = (group, name), group.removesuffix("s")
        if key not in self._points:
            raise InputError(f"Unknown {noun} {name!r}. Choose from: {', '.join(self.names(group))}.")
        try:
            return self._points[key].load()
        except Exception as error:
            raise InputError(
                f"The {noun} {name!r} failed to load ({error}). Reinstall the package that provides it."
            ) from error
