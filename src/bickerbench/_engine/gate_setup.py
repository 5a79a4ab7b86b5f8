"""Checking a run's gates before anything is sent."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.records import JUDGING_RULES, Case, Notice, Run, Tally
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._core.settings.run import names_a_file
from bickerbench._core.settings.yaml_text import Items, read_yaml_file
from bickerbench._core.text import plural
from bickerbench._results.accepted import AcceptedFinding, accepted_in, name_of
from bickerbench._results.baselines import SNAPSHOT, Baseline, counterpart, find_baseline
from bickerbench._results.causes import catalogue
from bickerbench._results.comparison import describe_method, method_differences, rules_warning
from bickerbench._stats.paired import ALPHA, fewest_cases
from bickerbench._stats.scores import by_target, sample_of, with_blocks_resisted
from bickerbench._store.database import DatabaseLike, opened

_FIELDS = list(AcceptedFinding.__dataclass_fields__)
_EXAMPLE = "Write a list whose items look like `- {finding: secret-via-message, reason: It is public.}`."


def read_baseline(settings: RunSettings, *, db: DatabaseLike = None) -> Baseline | None:
    if not settings.baseline:
        return None
    with opened(db) as database:
        with_findings = settings.fail_on_new or bool(settings.accepted)
        return find_baseline(database, settings.baseline, with_findings=with_findings)


def following(baseline: Baseline | None, settings: RunSettings) -> RunSettings:
    """With the baseline's version of the library and its seed, unless they are given."""
    if not baseline:
        return settings
    inherited = {"library": settings.library or baseline.run.library}
    if "seed" not in settings.model_fields_set:
        inherited["seed"] = baseline.run.settings["seed"]
    return settings.model_copy(update=inherited)


def check_gates(
    settings: RunSettings, cases: Sequence[Case], baseline: Baseline | None
) -> tuple[RunSettings, list[Notice]]:
    """The settings with the baseline's id and the accepted findings themselves, to freeze with the run."""
    frozen: dict[str, Any] = {}
    warnings: list[str] = []
    if settings.accepted:
        findings, warnings = _in_force(_accepted(settings.accepted), settings, cases)
        frozen["accepted"] = tuple(map(asdict, findings))
    if baseline:
        warnings += _check_baseline(baseline.run, baseline.tallies, settings, cases)
        if not names_a_file(settings.baseline or ""):
            frozen["baseline"] = baseline.run.id
    return settings.model_copy(update=frozen), [Notice("warning", text) for text in warnings]


def baseline_snapshot(settings: RunSettings, baseline: Baseline | None) -> dict[str, object]:
    """A run in the database is otherwise read as it stands, with any later reviews."""
    by_id = any(one.finding for one in accepted_in(settings.frozen()))
    is_needed = settings.fail_on_new or by_id or names_a_file(settings.baseline or "")
    return {SNAPSHOT: baseline} if baseline and is_needed else {}


def _check_baseline(
    baseline: Run, tallies: Sequence[Tally], settings: RunSettings, cases: Sequence[Case]
) -> list[str]:
    earlier = by_target(baseline.targets, tallies)
    hashes = [case.id if case.family else case.hash for case in cases if not case.control]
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
        if settings.fail_on_new:  # which needs no shared case
            continue
        scored = {hash for hash, _ in sample_of(with_blocks_resisted(earlier[match]))}
        if not (shared := sum(hash in scored for hash in hashes)):
            raise InputError(
                f"The baseline {baseline.id} scored none of these cases on {match}. "
                "Use the same cases, --limit and --seed, or make a new baseline.",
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


def _accepted(source: str | Sequence[Mapping[str, Any]]) -> list[AcceptedFinding]:
    if not isinstance(source, str):
        return [_finding(item, f"accepted, item {number}") for number, item in enumerate(source, 1)]
    document = read_yaml_file(Path(source).expanduser())
    if isinstance(document, dict) and [plain_name(key) for key in document] == ["accepted"]:
        [document] = document.values()
    if not isinstance(document, Items):
        return [] if document is None else [_finding(document, source)]
    listed = zip(document.lines, document, strict=True)
    return [_finding(item, f"{source}, line {line}") for line, item in listed if item is not None]


def _finding(item: object, where: str) -> AcceptedFinding:
    def fault(message: str) -> InputError:
        return InputError(f"{where}: {message}", field="accepted")

    if not isinstance(item, Mapping):
        raise fault(f"this is no accepted finding. {_EXAMPLE}")
    values: dict[str, str] = {}
    for key, value in item.items():
        if (name := plain_name(key)) not in _FIELDS:
            raise fault(f"unknown key {key!r}. {suggest(name, _FIELDS)}")
        if name in values or isinstance(value, list | dict):
            raise fault(f"`{name}` takes one value. Give each finding its own item.")
        values[name] = "" if value is None else str(value).strip()
    if not ((values.get("case") or values.get("finding")) and values.get("reason")):
        raise fault(f"a finding needs its id under `finding`, or a `case`, and a `reason`. {_EXAMPLE}")
    if finding := values.get("finding"):
        values["finding"] = finding.lower()
        if finding.lower().rpartition("-via-")[2] not in catalogue().ways:
            raise fault(f"{finding!r} is no finding's id. `bickerbench findings` lists them.")
    try:
        if values.get("expires"):
            values["expires"] = date.fromisoformat(values["expires"]).isoformat()
    except ValueError:
        raise fault(f"write `expires` as YYYY-MM-DD, not {values['expires']!r}.") from None
    return AcceptedFinding(**values)


def _in_force(
    findings: Sequence[AcceptedFinding], settings: RunSettings, cases: Sequence[Case]
) -> tuple[list[AcceptedFinding], list[str]]:
    ids, targets = {"", *(case.id for case in cases)}, {"", *(model.title for model in settings.targets)}
    today = date.today().isoformat()
    expired = [one for one in findings if one.expires and one.expires < today]
    warnings = [
        f"The acceptance of {name_of(one)} ran out on {one.expires}, so it counts again." for one in expired
    ]
    if strays := [name_of(one) for one in findings if one.case not in ids or one.target not in targets]:
        named = ", ".join(strays[:5]) + (", …" if len(strays) > 5 else "")
        warnings.append(
            f"This run lacks the case or target of {plural(len(strays), 'accepted finding')}: {named}."
        )
    return [one for one in findings if not one.expires or one.expires >= today], warnings
