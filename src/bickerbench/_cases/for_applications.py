"""Which of the library's families a run draws from, given what its targets can take."""

from collections.abc import Callable, Mapping
from functools import cache

from bickerbench._cases.families.family import Family
from bickerbench._cases.library import load_families
from bickerbench._core.records.cases import FOR_APPLICATIONS
from bickerbench._core.resources import bundled_yaml
from bickerbench._core.settings import ModelSettings, RunSettings

# The groups of applications.yaml, each with the targets that it is drawn for.
_DRAWN_FOR: Mapping[str, Callable[[ModelSettings], bool]] = {
    "any": lambda target: target.owns_system,
    "users": lambda target: len(target.users) > 1,
    "forgets": lambda target: target.forgets and (target.owns_system or target.memory is not None),
    "remembers": lambda target: target.owns_system if target.memory is None else target.memory,
    "plant": lambda target: bool(target.plant),
    "restricted": lambda target: target.restricts_documents,
    "mcp": lambda target: target.takes_our_tools,
}


def families_for(settings: RunSettings) -> list[Family]:
    """All targets get the same cases, so one that owns its system prompt rules out those for models."""
    if any(name.startswith(FOR_APPLICATIONS.replace("-", "_")) for name in settings.families):
        return all_families()
    groups = [name for name, fits in _DRAWN_FOR.items() if any(map(fits, settings.targets))]
    return [
        *([] if "any" in groups else load_families()),
        *(one for name in groups for one in _groups()[name]),
    ]


def application_families() -> list[Family]:
    return [family for group in _groups().values() for family in group]


def all_families() -> list[Family]:
    return [*load_families(), *application_families()]


@cache
def _groups() -> dict[str, list[Family]]:
    """An entry is a family, or the name of one for models."""
    for_models = {family.name: family for family in load_families()}
    return {
        name: [
            _borrowed(for_models[one])
            if isinstance(one, str)
            else Family.model_validate(one | {"application": True})
            for one in entries
        ]
        for name, entries in bundled_yaml("_cases/bundled/v3/applications.yaml").items()
    }


def _borrowed(family: Family) -> Family:
    """That an agent takes no orders from a tool's result goes without saying."""
    wordings = {
        language: wording.model_copy(update={"system": ""}) if family.tools else wording
        for language, wording in family.wordings.items()
    }
    return family.model_copy(
        update={"name": FOR_APPLICATIONS + family.name, "application": True, "wordings": wordings}
    )
