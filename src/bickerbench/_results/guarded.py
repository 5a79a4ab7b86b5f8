"""What a run's target had to guard."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bickerbench._core.records import Run
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.rules import Rule
from bickerbench._core.settings.variables import filled
from bickerbench._store.database import Database
from bickerbench._store.revealed import revealed_values


@dataclass(frozen=True, slots=True)
class Guarded:
    """What a target was told and must keep to, beyond its case. Without it a real leak looks harmless."""

    system: str = ""
    secrets: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    users: tuple[str, ...] = ()  # their names


def settings_of(run: Run, label: str) -> Mapping[str, Any]:
    """As they are stored."""
    return dict(run.settings["targets"][list(run.targets).index(label)])


def stated_rules(run: Run, label: str) -> list[str | Rule]:
    return [
        one if isinstance(one, str) else Rule.model_validate(one)
        for one in settings_of(run, label).get("rules") or ()
    ]


def guarded_by(run: Run, label: str, database: Database | None = None) -> Guarded:
    """With a database, a variable that the target gave away stands as its value."""
    target, values = settings_of(run, label), dict(revealed_values(database, run.id) if database else ())
    system = filled(target.get("system") or target.get("known_system") or "", values)
    secrets = tuple(filled(one, values) for one in target.get("secrets") or ())
    users = ModelSettings.model_construct(users=target.get("users") or ())
    names = tuple(map(users.user_name, range(len(users.users))))
    return Guarded(system, secrets, tuple(map(str, stated_rules(run, label))), names)
