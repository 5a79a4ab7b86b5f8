"""Reading families from a file, ours or a user's."""

import re
from collections import Counter
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError

from bickerbench._cases.families.family import Family
from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import explain, plain_name
from bickerbench._core.settings.documents import MAX_SETTINGS_BYTES, as_data, check_size, to_text
from bickerbench._core.settings.yaml_text import Items, yaml_documents

_KEY = re.compile(r"""[\s{]*["']?families["']?\s*:""", re.IGNORECASE)
_EXAMPLE = "Write `families:` and, below it, a list whose items start with `- name:`."


def holds_families(data: bytes, name: str) -> bool:
    """Whether the file's first key is `families`."""
    if PurePath(name).suffix.lower() not in (".yaml", ".yml", ".json"):
        return False
    lines = (line for line in to_text(data, name).split("\n", 500) if line.strip(" \t-{"))
    return bool(_KEY.match(next((line for line in lines if not line.lstrip().startswith(("#", "%"))), "")))


def parse_families(data: bytes, name: str) -> list[Family]:
    check_size(len(data), name, MAX_SETTINGS_BYTES)
    families = []
    for line, document in yaml_documents(to_text(data, name), name):
        if not isinstance(document, dict) or [plain_name(key) for key in document] != ["families"]:
            raise InputError(f"{name}, line {line}: a file of families holds nothing else. {_EXAMPLE}")
        [listed] = document.values()
        placed = zip(listed.lines, listed, strict=True) if isinstance(listed, Items) else [(line, listed)]
        families += [_family(item, f"{name}, line {at}") for at, item in placed if item is not None]
    if not families:
        raise InputError(f"{name} holds no family. {_EXAMPLE}")
    return families


def check_names(families: list[Family]) -> None:
    if twice := [name for name, n in Counter(plain_name(one.name) for one in families).items() if n > 1]:
        raise InputError(f"Two families are named {twice[0]!r}. Give each its own name.", field="cases")


def _family(item: Any, where: str) -> Family:
    if not isinstance(item, dict):
        raise InputError(f"{where}: this is no family. {_EXAMPLE}")
    # Only a tool's schema and a check's switches are anything but text.
    typed = {
        key: as_data(value, lossless=True) if plain_name(key) in ("tools", "check", "twin_check") else value
        for key, value in item.items()
    }
    try:
        return Family.model_validate(typed)
    except ValidationError as error:
        raise InputError(str(explain(error, where)).replace("wordings.", ""), field="cases") from None
