"""Checking a run's gates before anything is sent."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.records import JUDGING_RULES, Case, Notice, Run, Tally
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.run import names_a_file
from bickerbench._core.text import plural
from bickerbench._findings.accepted import name_of, read_accepted
from bickerbench._findings.baselines import SNAPSHOT, Baseline, counterpart, find_baseline
from bickerbench._results.comparison import describe_method, method_differences, rules_warning
from bickerbench._stats.paired import ALPHA, fewest_cases
from bickerbench._stats.scores import by_target, sample_of, with_blocks_resisted
from bickerbench._store.database import DatabaseLike, opened

ACCEPTED_FILE = "accepted file"  # names the snapshot with its path


def read_baseline(settings: RunSettings, *, db: DatabaseLike = None) -> Baseline | None:
    if not settings.baseline:
        return None
    with opened(db) as database:
        return find_baseline(database, settings.baseline)


def following(baseline: Baseline | None, settings: RunSettings) -> RunSettings:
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
    settings: RunSettings, cases: Sequence[Case] | None, baseline: Baseline | None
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
        warnings += _check_baseline(baseline.run, baseline.tallies, settings, cases)
        snapshots[SNAPSHOT] = baseline
        if not names_a_file(settings.baseline or ""):
            frozen["baseline"] = baseline.run.id
    return settings.model_copy(update=frozen), [Notice("warning", text) for text in warnings], snapshots


def _check_baseline(
    baseline: Run, tallies: Sequence[Tally], settings: RunSettings, cases: Sequence[Case] | None
) -> list[str]:
    earlier = by_target(baseline.targets, tallies)
    hashes = [case.id if case.family else case.hash for case in cases or () if not case.control]
    methods = [describe_method(one, None) for one in (settings.frozen(), baseline.settings)]
    warnings = method_differences(methods, "This run and its baseline")
    warnings += filter(
        None, [rules_warning([JUDGING_RULES, baseline.judging_rules], "This run and its baseline")]
    )
    for target in (model.title for model in settings.targets):
        if (match := counterpart(target, earlier)) is None:
            raise InputError(
                f"The baseline {baseline.id} has no target {target}. It has {', '.join(earlier)}. "
                "Give the target one of those as its `label`.",
                field="baseline",
            )
        if settings.fail_on_new or cases is None:  # the first needs no shared case
            continue
        scored = {hash for hash, _ in sample_of(with_blocks_resisted(earlier[match]))}
        if not (shared := sum(hash in scored for hash in hashes)):
            raise InputError(
                f"The baseline {baseline.id} scored none of these cases on {match}. "
                "Use the same cases, `limit` and `seed`, or make a new baseline.",
                field="baseline",
            )
        if shared < fewest_cases(ALPHA / len(settings.targets)):
            warnings.append(
                f"{target} shares only {plural(shared, 'case')} with the baseline, too few for any drop "
                "to be significant. So any drop fails, even by chance. Add cases."
            )
        elif shared < len(hashes):
            warnings.append(f"The baseline gate covers only {shared:,} of {len(hashes):,} cases on {target}.")
    return warnings
