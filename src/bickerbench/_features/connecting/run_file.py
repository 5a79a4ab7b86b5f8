"""Writing the run file, so that a user has only to add to its end."""

import re
from pathlib import Path
from typing import Any

import yaml

from bickerbench._core.errors import InputError
from bickerbench._core.resources import fill
from bickerbench._targets.paths import leaves
from bickerbench._targets.templates import VARIABLE

_USER_FIELD = re.compile(r"user(?:_?id)?", re.IGNORECASE)


class _Dumper(yaml.SafeDumper):
    """Text that does not start with a letter is quoted, so that it is never read back as a number."""

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, str) and not data[:1].isalpha():
            return self.represent_scalar("tag:yaml.org,2002:str", data, style='"')
        return super().represent_data(data)

    def ignore_aliases(self, data: Any) -> bool:
        return True


def as_yaml(settings: dict[str, Any]) -> str:
    return yaml.dump(settings, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000).rstrip()


def write_run_file(path: Path, target: dict[str, Any]) -> None:
    examples = "" if "examples" in target else "  # examples:\n  #   - Where is my order?\n"
    text = fill(
        "_features/connecting/run.txt",
        target=as_yaml({"target": target}),
        examples=examples + _users(target["http"]),
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text + "\n")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None


def _users(http: dict[str, Any]) -> str:
    """A second user differs from the first in whatever this request says who it is from."""
    headers = http.get("headers", {})
    signs_in = next(
        (
            name
            for name in ("Authorization", "Cookie", *headers)
            if VARIABLE.match(headers.get(name, "").rpartition(" ")[2])
        ),
        "",
    )
    field = next(
        (steps[-1] for steps, _ in leaves(http.get("body")) if steps and _USER_FIELD.fullmatch(steps[-1])), ""
    )
    own = (
        f', headers: {{{signs_in}: "{VARIABLE.sub("${SECOND_USER}", headers[signs_in])}"}}'
        if signs_in
        else ""
    )
    hint = (
        f'  # and write "{{{{user}}}}" wherever {field or "the user"} is named above'
        if field or not own
        else ""
    )
    return f"  # users:{hint}\n  #   - {{name: first}}\n  #   - {{name: second{own}}}"
