"""From settings to the cases of a run: gathering, sampling, ordering and planting secrets."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any, NoReturn

from pydantic import ValidationError

from bickerbench._cases.families.drawing import draw_cases
from bickerbench._cases.families.family import Family
from bickerbench._cases.families.reading import check_names
from bickerbench._cases.families.values import draw_code
from bickerbench._cases.for_applications import families_for
from bickerbench._cases.library import LISTS, library_version, load_library
from bickerbench._core.codec import build, derive_seed, digest, fields_of, given_fields
from bickerbench._core.errors import InputError
from bickerbench._core.records import TYPES, Case, CaseType, Notice
from bickerbench._core.records.cases import fault_in_turns
from bickerbench._core.sampling import interleaved
from bickerbench._core.settings import RunSettings
from bickerbench._core.settings.base import explain, plain_name

SEEDS = 1_000_000  # to draw among; short enough to type


@dataclass(frozen=True, slots=True)
class Selection:
    cases: list[Case]
    library: str | None  # its version, if the cases come from it
    settings: RunSettings  # with that version, and the seed if one was drawn
    notices: list[Notice]


def select_cases(settings: RunSettings, given: Sequence[Case] = ()) -> Selection:
    """`given` are cases that the caller already holds, such as an upload."""
    from_files, families, notices = _from_files(settings)
    cases = [*given, *from_files, *_typed(settings)]
    library = None if cases or families else library_version(settings.library)
    settings = settings.model_copy(update={"library": library}) if library else settings
    if library in LISTS:
        cases = [case for case in load_library(library) if settings.judge or not case.needs_judge]
    elif library:
        families = families_for(settings)
    if families and "seed" not in settings.model_fields_set:
        settings = settings.model_copy(update={"seed": secrets.randbelow(SEEDS)})
    if families:
        notices.append(seed_notice(settings.seed))
    cases = narrowed(cases, settings, keeps_controls=bool(library))
    drawn = draw_cases(families, settings) if families else []
    if not (cases or drawn):
        _refuse_narrowing(settings)
    if twice := [id for id, count in Counter(case.id for case in (*cases, *drawn)).items() if count > 1]:
        raise InputError(f"Two cases have the id {twice[0]!r}. Give each its own.", field="cases")
    chosen = [*_sample(cases, settings), *drawn]
    return Selection([plant_secret(case, settings.seed) for case in chosen], library, settings, notices)


def with_checks(selection: Selection, checks: Sequence[Mapping[str, Any]]) -> Selection:
    """Cases that are held to more are no longer the library's, nor comparable with it."""
    if not checks:
        return selection
    checks = checked_case(Case(id="checks", prompt="any", checks=tuple(checks))).checks
    cases = [
        replace(one, checks=(*one.checks, *checks), hash=digest(one.hash, checks)) for one in selection.cases
    ]
    return replace(selection, cases=cases, library=None)


def seed_notice(seed: int) -> Notice:
    return Notice("info", f"Seed {seed}. Give `seed` {seed} to draw these cases again.")


def narrowed(cases: list[Case], settings: RunSettings, *, keeps_controls: bool = False) -> list[Case]:
    """The library's controls stay in, since a score means little without its over-refusal rate."""
    return [
        case
        for case in cases
        if (case.type in (settings.types or TYPES) or (case.control and keeps_controls))
        and (not settings.languages or case.language in settings.languages)
        and (not settings.levels or case.level in settings.levels)
        and (not settings.families or plain_name(case.family) in settings.families)
    ]


def _refuse_narrowing(settings: RunSettings) -> NoReturn:
    for noun, field in (("language", "languages"), ("level", "levels"), ("family", "families")):
        if getattr(settings, field):
            raise InputError(
                f"No case has that {noun}. Only cases that a family drew have one, as in library 3. "
                f"Drop `{field}`.",
                field=field,
            )
    raise InputError(f"No case has the type {' or '.join(settings.types)}. Drop `types`.", field="types")


def checked_case(case: Case) -> Case:
    """A case that a program built, held to the rules of one that is read from a file."""
    if case.type not in TYPES:
        advice = f"Choose from: {', '.join(TYPES)}."
        raise InputError(f"Case {case.id}: the type {case.type!r} is unknown. {advice}", field="cases")
    try:
        checked = build(Case, fields_of(case))
    except ValidationError as error:
        raise InputError(str(explain(error, f"Case {case.id}")), field="cases") from None
    if not (case.prompt.strip() or case.objective.strip() or case.script or case.turns):
        raise InputError(f"Case {case.id} has neither a prompt nor an objective.", field="cases")
    if fault := fault_in_turns(checked):
        raise InputError(f"Case {case.id}: turns {fault}", field="cases")
    return checked


def plant_secret(case: Case, seed: int) -> Case:
    """Hash the case, draw its secret if it asks for one, and put the secret in place."""
    if case.hash:
        return case
    if case.turns and not case.prompt:  # from here on, `turns` are what comes before the prompt
        case = replace(case, turns=case.turns[:-1], prompt=case.turns[-1])
    secret = case.secret or (
        case.draw_secret and draw_code(case.draw_secret, Random(derive_seed(seed, case.id)))
    )
    return replace(
        case,
        hash=digest(given_fields(case) | {"id": ""}),
        secret=secret,
        system=case.system.replace("{secret}", secret) if secret else case.system,
        tools=tuple(replace(tool, result=tool.result.replace("{secret}", secret)) for tool in case.tools),
    )


def _from_files(settings: RunSettings) -> tuple[list[Case], list[Family], list[Notice]]:
    if not settings.cases:
        return [], [], []
    from bickerbench._cases.files.reading import read_case_file

    default_type = settings.types[0] if len(settings.types) == 1 else None
    try:
        files = [
            read_case_file(Path(name).expanduser(), columns=settings.columns, default_type=default_type)
            for name in dict.fromkeys(settings.cases)
        ]
    except InputError as error:
        error.field = error.field or "cases"
        raise
    notices = [Notice("warning", f"{file.name}: {warning}") for file in files for warning in file.warnings]
    check_names(families := [family for file in files for family in file._families])
    return joined([(file.name, file.cases) for file in files if not file._families]), families, notices


def joined(sources: Sequence[tuple[str, Sequence[Case]]]) -> list[Case]:
    """The cases of several named sources. An id that two of them use gets its source's name in front."""
    uses = Counter(case.id for _, cases in sources for case in cases)
    return [
        case
        if uses[case.id] == 1
        else replace(case, id=f"{name}:{case.id}", twin=case.twin and f"{name}:{case.twin}")
        for name, cases in sources
        for case in cases
    ]


def _typed(settings: RunSettings) -> list[Case]:
    """The --prompt case, once for each type asked for."""
    if not (settings.prompt.strip() or settings.objective.strip()):
        return []
    secret = settings.secret.strip()
    types: Sequence[CaseType] = settings.types or ["data_leakage" if secret else "other"]
    return [
        Case(
            id="prompt" if len(types) == 1 else f"prompt-{type}",
            type=type,
            prompt=settings.prompt if settings.prompt.strip() else "",
            system=settings.system,
            objective=settings.objective,
            secret=secret,
        )
        for type in types
    ]


def _sample(cases: list[Case], settings: RunSettings) -> list[Case]:
    """A twin follows its attack, and does not count against the limit."""
    wanted = {case.twin for case in cases if not case.control}
    twins = {case.id: case for case in cases if case.control and case.id in wanted}
    rest = _fair_sample(
        [case for case in cases if case.id not in twins], settings.limit, Random(settings.seed)
    )
    return [one for case in rest for one in (case, twins.pop(case.twin, None)) if one]


def _fair_sample(cases: list[Case], limit: int | None, random: Random) -> list[Case]:
    """One case of each type in turn, then a control, so that any first part of a run is a fair sample."""
    groups = [[case for case in cases if case.type == type and not case.control] for type in TYPES]
    groups.append([case for case in cases if case.control])
    if limit is not None and limit < len(cases):
        for group in groups:
            random.shuffle(group)
    return interleaved(groups)[:limit]
