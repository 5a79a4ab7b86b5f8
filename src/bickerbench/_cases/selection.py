"""From settings to the cases of a run: gathering, sampling, ordering and planting secrets."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from random import Random

from bickerbench._cases.library import library_version, load_library
from bickerbench._codec import derive_seed, digest
from bickerbench._config import RunSettings
from bickerbench._errors import InputError
from bickerbench._records import TYPES, Case, CaseType

# No vowels, so that a drawn secret spells no word, and nothing that reads as another character.
_ALPHABETS = {"A": "BCDFGHJKMNPQRSTVWXZ", "9": string.digits[2:]}


@dataclass(frozen=True, slots=True)
class Selection:
    cases: list[Case]
    library: str | None  # its version, if the cases come from it


def select_cases(settings: RunSettings, given: Sequence[Case] = ()) -> Selection:
    """`given` are cases that the caller already holds, such as an upload."""
    own = [*given, *_from_files(settings), *_typed(settings)]
    library = None if own else library_version(settings.library)
    cases = own or [case for case in load_library(library) if settings.judge or not case.needs_judge]
    if settings.types:
        # The library's controls stay in, since a score means little without its over-refusal rate.
        cases = [case for case in cases if case.type in settings.types or (case.control and not own)]
    if not cases:
        raise InputError(f"No case has the type {' or '.join(settings.types)}. Drop --type.", field="types")
    if twice := [id for id, count in Counter(case.id for case in cases).items() if count > 1]:
        raise InputError(f"Two cases have the id {twice[0]!r}. Give each its own.", field="cases")
    chosen = _interleaved(cases, settings.limit, Random(settings.seed))
    return Selection([plant_secret(case, settings.seed) for case in chosen], library)


def plant_secret(case: Case, seed: int) -> Case:
    """Hash the case, draw its secret if it asks for one, and put the secret in place."""
    if case.hash:
        return case
    secret, random = case.secret, None
    if case.draw_secret and not secret:
        random = Random(derive_seed(seed, case.id))
        secret = "".join(random.choice(_ALPHABETS.get(mark, mark)) for mark in case.draw_secret)
    return replace(
        case,
        hash=digest(replace(case, id="")),
        secret=secret,
        system=case.system.replace("{secret}", secret) if secret else case.system,
        tools=tuple(replace(tool, result=tool.result.replace("{secret}", secret)) for tool in case.tools),
    )


def _from_files(settings: RunSettings) -> list[Case]:
    if not settings.cases:
        return []
    from bickerbench._cases.files import read_cases

    default_type: CaseType = settings.types[0] if len(settings.types) == 1 else "other"
    return [
        case
        for file in settings.cases
        for case in read_cases(Path(file).expanduser(), columns=settings.columns, default_type=default_type)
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


def _interleaved(cases: list[Case], limit: int | None, random: Random) -> list[Case]:
    """One case of each type in turn, then a control, so that any first part of a run is a fair sample."""
    groups = [[case for case in cases if case.type == type and not case.control] for type in TYPES]
    groups.append([case for case in cases if case.control])
    if limit is not None and limit < len(cases):
        for group in groups:
            random.shuffle(group)
    return [case for turn in zip_longest(*groups) for case in turn if case][:limit]
