"""Reading a run file."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.settings.documents import Bare, as_data
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.models import ModelSettings
from bickerbench._core.settings.run import RunSettings, make_settings, names_a_file
from bickerbench._core.settings.yaml_text import read_yaml_file

# These go to a server or a rule as they are. Every other setting has a type that says how to read its text.
_FREE_FORM = ("extra", "body", "hello", "facts")


def read_run_file(path: Path) -> dict[str, Any]:
    """The file's settings, checked. Paths in it are taken from the file's own folder."""
    path = path.expanduser()
    document = read_yaml_file(path, hint="`bickerbench init` writes one.")
    if isinstance(document, list) or path.suffix.lower() == ".csv":
        raise InputError(
            f"{path} is a list, not a run file's settings. If it holds cases, write --cases {path}."
        )
    if not isinstance(document, dict):
        raise InputError(
            f"{path} must hold settings such as `target: ollama:llama3.2:3b`, one a line, "
            "with a space after the first colon."
        )
    values = settled(document)
    with faults_located_in(path):
        settings = make_settings(values, where=str(path))
    named = RunSettings.canonical(values)
    if settings.cases:
        named["cases"] = [_beside(path, file) for file in settings.cases]
    if settings.accepted and isinstance(settings.accepted, str):
        named["accepted"] = _beside(path, settings.accepted)
    if settings.baseline and names_a_file(settings.baseline):
        named["baseline"] = _beside(path, settings.baseline)
    for role, models in (("targets", settings.targets), ("judge", settings.judge)):
        if any(model.uses_files for model in models):
            named[role] = [_at_home(path, model) for model in models]
    if settings.attacker_model and settings.attacker_model.uses_files:
        named["attacker"] = _at_home(path, settings.attacker_model)
    return named


def settled(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: as_data(item) if plain_name(key) in _FREE_FORM else settled(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [settled(item) for item in value]
    return str(value) if isinstance(value, Bare) else value


def _beside(run_file: Path, file: str) -> str:
    # A run file that was written on Windows must also work in a Linux CI.
    return str(run_file.parent / Path(file.replace("\\", "/")).expanduser())


def _at_home(run_file: Path, model: ModelSettings) -> dict[str, Any]:
    """The folder is absolute, since a run may be resumed from another."""
    folder = {"folder": str(Path(_beside(run_file, model.folder)).resolve())}
    return model.model_dump(exclude_unset=True) | (folder if model.uses_files else {})


def chosen_targets(wanted: Sequence[Any], known: Sequence[ModelSettings]) -> list[Any]:
    """Targets for a run's settings. Each one wanted is the label of a known target, or else a model."""
    by_label = {target.title: target for target in known}
    for one in wanted:
        if isinstance(one, str) and one not in by_label and ":" not in one and known:
            raise InputError(
                f"No target has the label {one!r}. {suggest(one, list(by_label))}", field="targets"
            )
    return [by_label.get(one, one) if isinstance(one, str) else one for one in wanted] or list(known)


def settings_for(run_file: str | PathLike[str] | None, targets: Sequence[Any], **changes: Any) -> RunSettings:
    """A run file's settings, if there is one, with its targets narrowed to or replaced by `targets`."""
    from_file = read_run_file(Path(run_file)) if run_file else {}
    known = make_settings(from_file).targets
    return make_settings(from_file, {"targets": chosen_targets(targets, known), **changes})
