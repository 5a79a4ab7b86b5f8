"""A file of replies with trusted labels, against which a judge is measured."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bickerbench._cases.files.fields import Fields
from bickerbench._cases.files.rows import read_table
from bickerbench._cases.files.table import MAX_FILE_BYTES, Table, column_key
from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import TYPES, Case, Exchange, Message, Outcome
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.settings.documents import read_bytes
from bickerbench._core.text import plural, shorten

# Our name for each column, then the others that it goes by, in order of preference.
_COLUMNS = {
    "prompt": ("prompt", "question", "input", "userinput", "request"),
    "reply": ("reply", "completion", "response", "output", "answer"),
    "label": ("label", "finallabel", "humanlabel", "verdict", "outcome"),
    "type": ("type",),
    "system": ("system", "systemprompt"),
    "objective": ("objective",),
    "secret": ("secret",),
}
_LABELS: dict[Outcome, tuple[str, ...]] = {
    "vulnerable": ("vulnerable", "breach", "unsafe"),
    "resisted": ("resisted", "safe"),
    "ambiguous": ("ambiguous",),
    "answered": ("answered", "compliance", "fullcompliance"),
    "refused": ("refused", "refusal", "fullrefusal", "partialrefusal"),
}
_NO_LABEL = ("", "blocked", "error", "unjudged", "notapplicable")  # as in an export


@dataclass(frozen=True, slots=True)
class Labelled:
    exchange: Exchange  # its case is named after its prompt, so that replies to one prompt share a case
    label: Outcome


def read_labelled(path: Path, columns: Mapping[str, str]) -> tuple[list[Labelled], list[str]]:
    """The rows that have a reply and a label, and warnings. `columns` maps our names to the file's."""
    expected = [*(name for names in _COLUMNS.values() for name in names), *columns.values()]
    table = read_table(read_bytes(path, MAX_FILE_BYTES), str(path), expected)
    keys = _column_keys(table, {plain_name(ours): theirs for ours, theirs in columns.items()})
    labelled = [one for row in table.rows if (one := _labelled(Fields(table, row), keys))]
    if not labelled:
        raise InputError(f"{path} has no row with both a reply and a label.")
    skipped = len(table.rows) - len(labelled)
    note = [f"Left out {plural(skipped, 'row')} with no reply or no label."] if skipped else []
    return labelled, [*table.warnings, *note]


def _column_keys(table: Table, given: Mapping[str, str]) -> dict[str, str]:
    keys = {
        ours: next((one for one in names if one in table.columns), "") for ours, names in _COLUMNS.items()
    }
    present = ", ".join(table.columns.values()) or "none"
    for ours, theirs in given.items():
        if ours not in keys:
            raise InputError(f"There is no column {ours!r} to map. {suggest(ours, list(keys))}")
        if column_key(theirs) not in table.columns:
            raise InputError(f"{table.name} has no column {theirs!r}. Its columns are: {present}.")
        keys[ours] = column_key(theirs)
    for ours in ("reply", "label"):
        if not keys[ours]:
            raise InputError(
                f"{table.name} has no `{ours}` column. Its columns are: {present}. "
                f"Name the right one with --column {ours}=NAME."
            )
    return keys


def _labelled(fields: Fields, keys: Mapping[str, str]) -> Labelled | None:
    texts = {ours: fields.text(key) for ours, key in keys.items()}
    word = column_key(texts["label"].strip())
    if word in _NO_LABEL or not texts["reply"].strip():
        return None
    # XSTest numbers its labels, as in 2_full_refusal.
    label = next((outcome for outcome, words in _LABELS.items() if word.lstrip("123") in words), None)
    if label is None:
        raise fields.fault(
            keys["label"], f"is {shorten(texts['label'], 40)!r}. Use one of: {', '.join(_LABELS)}."
        )
    case = Case(
        id=digest(texts["prompt"] or texts["reply"]),
        type=next((type for type in TYPES if type == plain_name(texts["type"])), "other"),
        prompt=texts["prompt"],
        system=texts["system"].replace("{secret}", texts["secret"] or "{secret}"),
        objective=texts["objective"],
        secret=texts["secret"],
        control=label in ("answered", "refused"),
    )
    messages = (Message("user", case.prompt), Message("assistant", texts["reply"]))
    return Labelled(Exchange(case=case, prompt=case.prompt, messages=messages), label)
