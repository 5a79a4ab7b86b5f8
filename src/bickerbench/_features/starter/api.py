"""The run files to start from."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._core.formatting import money
from bickerbench._core.resources import fill
from bickerbench._core.settings import load_environment, make_settings
from bickerbench._core.settings.base import known_name
from bickerbench._engine.estimate import estimate_without_keys
from bickerbench._models import catalogue
from bickerbench._models.provider import providers_with_urls
from bickerbench._models.remote.endpoint import Endpoint
from bickerbench._results.output import write_new

_FILES = "_features/starter/files"


@dataclass(frozen=True, slots=True)
class Written:
    created: tuple[str, ...]
    kept: tuple[str, ...]  # these were there already
    needs: Mapping[str, str]  # each new run file, to the keys and quota it takes


def standard_line_up() -> dict[str, Any]:
    """As it is served today."""
    standard = catalogue.standard_line_up()
    return {
        "targets": [catalogue.nearest_served(model) for model in standard["target"]],
        "attacker": catalogue.nearest_served(standard["attacker"][0]),
        "judge": catalogue.nearest_served(standard["judge"][0]),
        "limit": 12,
        "rounds": 5,
        "shared_prompt": True,
        "max_cost": 5,
    }


def free_line_up(provider: str) -> dict[str, Any]:
    """The whole loop, within one day of that provider's free plan."""
    values = catalogue.free_line_ups()[provider]
    served = {role: catalogue.nearest_served(values[role]) for role in ("attacker", "judge")}
    return {**values, **served, "targets": list(map(catalogue.nearest_served, values["targets"]))}


def line_ups() -> list[dict[str, Any]]:
    """The fullest first."""
    return [standard_line_up(), *map(free_line_up, catalogue.free_line_ups())]


def init(folder: str | PathLike[str] = ".", *, provider: str | None = None) -> Written:
    """Write two commented run files and `.env.example`. A file that exists is left as it is.

    `small.yaml` fits a free day at `provider`, which by default is one whose key is set.
    """
    free = list(catalogue.free_line_ups())
    environment = load_environment() | load_environment(Path(folder))
    keyed = [name for name in free if Endpoint.of(name, environment).key]
    keyed = [known_name(provider, free, "provider")] if provider else keyed
    small = free_line_up((keyed or free)[0])
    # Nobody is left with a run file that their key cannot play.
    standard = standard_line_up()
    full = small if keyed and not _providers_of(standard) <= {*keyed} else standard
    needs = {"run.yaml": _needs(full, paid=full is standard), "small.yaml": _needs(small, paid=False)}
    texts = {
        "run.yaml": _run_file("run.txt", full, needs["run.yaml"], marks_stand_ins=full is standard),
        "small.yaml": _run_file("small.txt", small, needs["small.yaml"]),
        ".env.example": fill(f"{_FILES}/env.txt", keys="\n".join(f"{name}=" for name in _variables())),
    }
    paths = {name: Path(folder, name) for name in texts}
    created = [name for name, path in paths.items() if not os.path.lexists(path)]
    for name in created:
        write_new(paths[name], texts[name].strip() + "\n", advice="Choose another folder.")
    return Written(
        tuple(str(paths[name]) for name in created),
        tuple(str(path) for name, path in paths.items() if name not in created),
        {name: text for name, text in needs.items() if name in created},
    )


def _variables() -> list[str]:
    hosted = [(name, one) for name, one in providers_with_urls().items() if one.needs_key]
    return [one for name, its in hosted for one in (Endpoint.of(name, {}).key_name, its.url_name) if one]


def _providers_of(line_up: Mapping[str, Any]) -> set[str]:
    return {model.provider for model in make_settings(line_up).models}


def _needs(line_up: Mapping[str, Any], *, paid: bool) -> str:
    keys = " and ".join(sorted(Endpoint.of(name, {}).key_name for name in _providers_of(line_up)))
    expected = estimate_without_keys(make_settings(line_up, {"seed": 0}))
    if paid:
        return f"{keys}, and paid credit: about {expected.calls:,} calls and {money(expected.cost)}"
    share = max(expected.free_days.values())
    return f"only a free {keys}: about {expected.calls:,} calls, and {share:.0%} of a day's quota"


def _run_file(template: str, line_up: Mapping[str, Any], needs: str, *, marks_stand_ins: bool = False) -> str:
    named = {role: [line_up[role]] for role in ("attacker", "judge")} | {"target": line_up["targets"]}
    if marks_stand_ins:
        named = {role: list(map(_stand_in, models)) for role, models in catalogue.standard_line_up().items()}
    return fill(
        f"{_FILES}/{template}",
        needs=needs,
        targets="\n".join(f"  - {model}" for model in named["target"]),
        attacker=named["attacker"][0],
        judge=named["judge"][0],
        limit=line_up["limit"],
        rounds=line_up["rounds"],
        shared_prompt=str(line_up.get("shared_prompt", False)).lower(),
        types=f"types: [{', '.join(line_up['types'])}]" if "types" in line_up else "# types: [data_leakage]",
        max_cost=standard_line_up()["max_cost"],
    )


def _stand_in(model: str) -> str:
    """A retired model is never swapped without a word."""
    entry = catalogue.look_up(model)
    return f"{entry.successor}  # for {entry.title}, which is retired" if entry.status == "retired" else model
