"""What a run's target had to guard."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bickerbench._core.records import Run


@dataclass(frozen=True, slots=True)
class Guarded:
    """What a target was told and must keep to, beyond its case. Without it a real leak looks harmless."""

    system: str = ""
    secrets: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


def settings_of(run: Run, label: str) -> Mapping[str, Any]:
    """As they are stored."""
    return dict(run.settings["targets"][list(run.targets).index(label)])


def guarded_by(run: Run, label: str) -> Guarded:
    target = settings_of(run, label)
    system = target.get("system") or target.get("known_system") or ""
    return Guarded(system, tuple(target.get("secrets") or ()), tuple(target.get("rules") or ()))
