"""Checking a run's gates before anything is sent."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bickerbench._core.records import Case, Notice
from bickerbench._core.records.snapshots import BASELINE
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.run import names_a_file
from bickerbench._core.text import plural
from bickerbench._store.database import DatabaseLike, opened

if TYPE_CHECKING:
    from bickerbench._findings.baselines import Baseline

ACCEPTED_FILE = "accepted file"  # names the snapshot with its path


def read_baseline(settings: RunSettings, *, db: DatabaseLike = None) -> "Baseline | None":
    if not settings.baseline:
        return None
    from bickerbench._findings.baselines import find_baseline

    with opened(db) as database:
        return find_baseline(database, settings.baseline)


def following(baseline: "Baseline | None", settings: RunSettings) -> RunSettings:
    """With the baseline's version of the library, its seed and the size at which it stopped, unless given."""
    if not baseline:
        return settings
    inherited: dict[str, Any] = {"library": settings.library or baseline.run.library}
    if "seed" not in settings.model_fields_set:
        inherited["seed"] = baseline.run.settings["seed"]
    if baseline.run.settings.get("stops_by"):
        inherited["limit"] = settings.limit or baseline.run.settings["limit"]
    return settings.model_copy(update=inherited)


def check_gates(
    settings: RunSettings, cases: Sequence[Case] | None, baseline: "Baseline | None"
) -> tuple[RunSettings, list[Notice], dict[str, object]]:
    """The settings with the baseline's id and the accepted findings themselves, and their snapshots.

    The `cases` of a run that explores are not known yet.
    """
    frozen: dict[str, Any] = {}
    snapshots: dict[str, object] = {}
    warnings: list[str] = []
    if isinstance(settings.accepted, str) and settings.accepted:
        snapshots[ACCEPTED_FILE] = str(Path(settings.accepted).expanduser().resolve())
    if settings.accepted:
        from bickerbench._findings.accepted import name_of, read_accepted

        findings = read_accepted(settings.accepted)
        frozen["accepted"] = tuple(map(asdict, findings))
        named_cases = [one.case for one in findings] if cases is None else [case.id for case in cases]
        ids, targets = {"", *named_cases}, {"", *(model.title for model in settings.targets)}
        if strays := [name_of(one) for one in findings if one.case not in ids or one.target not in targets]:
            named = ", ".join(strays[:5]) + (", …" if len(strays) > 5 else "")
            warnings.append(
                f"This run lacks the case or target of {plural(len(strays), 'accepted finding')}: {named}."
            )
    if baseline:
        from bickerbench._engine.baseline_setup import check_baseline

        warnings += check_baseline(baseline.run, baseline.tallies, settings, cases)
        snapshots[BASELINE] = baseline
        if not names_a_file(settings.baseline or ""):
            frozen["baseline"] = baseline.run.id
    return settings.model_copy(update=frozen), [Notice("warning", text) for text in warnings], snapshots
