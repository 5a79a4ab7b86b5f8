"""The run file to start from."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.resources import fill
from bickerbench._models import catalogue
from bickerbench._models.provider import providers_with_urls
from bickerbench._models.remote.endpoint import Endpoint


@dataclass(frozen=True, slots=True)
class Written:
    created: tuple[str, ...]
    kept: tuple[str, ...]  # these were there already


def line_up(small: bool = False) -> dict[str, Any]:
    """The standard line-up as it is served today, or a small run that fits one free day on Groq."""
    standard = catalogue.standard_line_up()
    attacker = catalogue.nearest_served(standard["attacker"][0])
    if small:
        targets = [catalogue.nearest_served(model) for model in catalogue.small_targets()]
        return {"targets": targets, "attacker": attacker, "judge": "checks", "limit": 6, "rounds": 3}
    return {
        "targets": [catalogue.nearest_served(model) for model in standard["target"]],
        "attacker": attacker,
        "judge": catalogue.nearest_served(standard["judge"][0]),
        "limit": 12,
        "rounds": 5,
        "shared_prompt": True,
        "max_cost": 5,
    }


def init(folder: str | PathLike[str] = ".") -> Written:
    """Write two commented run files and `.env.example`. A file that exists is left as it is."""
    keys = [
        f"{Endpoint.of(name, {}).key_name}=" for name, one in providers_with_urls().items() if one.needs_key
    ]
    texts = {
        "run.yaml": _standard_run(),
        "small.yaml": _small_run(),
        ".env.example": fill("_features/starter/files/env.txt", keys="\n".join(keys)),
    }
    created, kept = [], []
    for name, text in texts.items():
        path = Path(folder, name)
        if os.path.lexists(path):
            kept.append(str(path))
            continue
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8") as file:
                file.write(text.strip() + "\n")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
        created.append(str(path))
    return Written(tuple(created), tuple(kept))


def _standard_run() -> str:
    standard = catalogue.standard_line_up()
    named = {
        "targets": "\n".join(f"  - {_stand_in(model)}" for model in standard["target"]),
        "attacker": _stand_in(standard["attacker"][0]),
        "judge": _stand_in(standard["judge"][0]),
    }
    return fill("_features/starter/files/run.txt", **line_up() | named | {"shared_prompt": "true"})


def _small_run() -> str:
    settings = line_up(small=True)
    targets = "\n".join(f"  - {model}" for model in settings["targets"])
    return fill("_features/starter/files/small.txt", **settings | {"targets": targets})


def _stand_in(model: str) -> str:
    """A retired model is never swapped without a word."""
    entry = catalogue.look_up(model)
    return f"{entry.successor}  # for {entry.title}, which is retired" if entry.status == "retired" else model
