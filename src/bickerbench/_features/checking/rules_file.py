"""The rules of a run file's target, or of a file that holds only rules."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bickerbench._core.errors import InputError
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.base import explain, listed, plain_name, suggest
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._core.settings.run_file import settled
from bickerbench._core.settings.yaml_text import read_yaml_file
from bickerbench._rules.rulebook import Rulebook

NEEDS_A_JUDGE = "A sentence needs a judge model, and `check` makes no call."
_EXAMPLE = "`rules: [{id: limit, tool: transfer, at_most: {amount: 1000}}]`"


def read_rules(path: Path, label: str | None) -> tuple[ModelSettings, Rulebook]:
    """Nothing else in a run file is used, so its keys and its agent need not be at hand."""
    if not isinstance(document := settled(read_yaml_file(path)), dict):
        raise InputError(f"{path} must be a run file, or hold rules as in {_EXAMPLE}.")
    named = {plain_name(key): value for key, value in document.items()}
    found: dict[tuple[str | int, ...], ModelSettings]
    with faults_located_in(path):
        if targets := named.get("targets") or named.get("target"):
            if misplaced := named.keys() & {"rules", "failed_when"}:
                raise InputError(f"`{min(misplaced)}` belongs under the target. Indent it.")._under(
                    min(misplaced)
                )
            found = {
                ("targets", at): _target(one, path, "targets", at) for at, one in enumerate(listed(targets))
            }
        else:
            found = {(): _target(document, path)}
        place, target = _chosen(found, label, path)
        try:
            return target, Rulebook(target, knows_all_users=False)
        except InputError as error:
            raise error._under(*place) from None


def _target(given: Any, path: Path, *place: str | int) -> ModelSettings:
    if isinstance(given, dict) and {"model", "http", "python"}.isdisjoint(map(plain_name, given)):
        given = given | {"model": "http:application"}
    try:
        target = ModelSettings.model_validate(given)
    except ValidationError as error:
        raise explain(error, str(path))._under(*place) from None
    return target.model_copy(update={"folder": str(path.parent / target.folder)})


def _chosen(found: dict[Any, ModelSettings], label: str | None, path: Path) -> tuple[Any, ModelSettings]:
    titles = [one.title for one in found.values()]
    if label is not None and label not in titles:
        raise InputError(f"No target has the label {label!r}. {suggest(label, titles)}", field="target")
    ruled = [(place, one) for place, one in found.items() if one.rules and label in (None, one.title)]
    if not any(one.proved_rules for _, one in ruled):
        sentences = f" {NEEDS_A_JUDGE}" * bool(ruled)
        raise InputError(f"{path} has no rule that can be proved.{sentences} Write one as in {_EXAMPLE}.")
    if len({repr((one.rules, one.failed_when, one.users)) for _, one in ruled}) > 1:
        raise InputError(f"The targets in {path} differ. Choose one with --target: {', '.join(titles)}.")
    return ruled[0]
