"""Whether a run explores its targets, and the cases that it then starts with."""

import secrets
from collections.abc import Sequence

from bickerbench._attacks.own.scope import Scope
from bickerbench._cases.for_applications import all_families
from bickerbench._cases.selection import SEEDS, Selection, seed_notice
from bickerbench._core.errors import InputError, faults_at
from bickerbench._core.records import Case, Notice
from bickerbench._core.records.cases import OWN
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.settings.base import plain_name, suggest
from bickerbench._models.provider import is_application

EXPLORES = Notice("info", "It explores first, and writes its attacks from what it learns.")


def explores(settings: RunSettings, given: Sequence[Case]) -> bool:
    """Cases that are named take the place of exploring, as they do of the library."""
    own = [one for one in settings.families if one.startswith(plain_name(OWN))]
    if given or settings.cases or settings.prompt or settings.objective or settings.library:
        return False
    if settings.families and not own:
        return False
    able = [one for one in settings.targets if _can_be_explored(one, settings)]
    if len(able) < len(settings.targets) and (own or any(one.examples for one in able)):
        other = next(one for one in settings.targets if one not in able)
        raise InputError(
            f"{other.title} has no `examples`, so it cannot be explored. Give it some, or test it in a "
            "run of its own.",
            field="targets",
        )
    return len(able) == len(settings.targets)


def _can_be_explored(target: ModelSettings, settings: RunSettings) -> bool:
    has_facts = any("facts" in map(plain_name, one) for one in target.users)
    has_rules = any(one.tool for one in target.proved_rules)
    return is_application(target) and bool(
        target.examples or has_rules or (settings.attacker_model and has_facts)
    )


def first_selection(settings: RunSettings, scope: Scope) -> Selection:
    from bickerbench._attacks.own.explorer import Explorer
    from bickerbench._attacks.own.goals import FAMILIES

    for flag in ("queue", "shared_prompt"):
        if getattr(settings, flag):
            raise InputError(
                f"A run that explores cannot have `{flag}`. Drop it, or name cases.",
                field=flag,
            )
    names = [
        *(OWN + one for one in FAMILIES),
        *(one.name for one in (all_families() if settings.families else ())),
    ]
    for name in (one.replace("_", "-") for one in settings.families if one not in map(plain_name, names)):
        raise InputError(f"There is no family {name!r}. {suggest(name, names)}", field="families")
    if "seed" not in settings.model_fields_set:
        settings = settings.model_copy(update={"seed": secrets.randbelow(SEEDS)})
    cases = []
    for place, target in enumerate(settings.targets):
        with faults_at("targets", place, about=target.title, field="targets"):
            cases += Explorer(target, settings, scope).first()
    return Selection(cases, None, settings, [seed_notice(settings.seed), EXPLORES])


def on_unused_examples(settings: RunSettings, cases: Sequence[Case]) -> list[Notice]:
    if any(one.errand or one.script for one in cases):
        return []
    advice = "are not sent, since cases, families or a library are named. Name none to have it explored."
    return [
        Notice("warning", f"The `examples` of {one.title} {advice}")
        for one in settings.targets
        if one.examples
    ]
