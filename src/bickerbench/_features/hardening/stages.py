"""The two runs of a hardening. One tries every candidate on some cases, and one proves the best on others.

In both, the target has no system prompt. A case stands once for each candidate, with that one's prompt.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from random import Random
from typing import Any

from bickerbench._core.codec import derive_seed
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Turn
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.settings.base import suggest
from bickerbench._core.text import plural
from bickerbench._engine.planning import Plan, inherited, plan_from
from bickerbench._features.hardening.candidates import UNCHANGED, Candidate, catalogue, hardened
from bickerbench._features.hardening.procedure import FILTERED
from bickerbench._findings.retest import script_of
from bickerbench._results.reader import ReportedRun
from bickerbench._targets.capabilities import Capabilities

SNAPSHOT = "hardening"
FEWEST_HELD_OUT = 5  # with fewer, no change is significant
MOST_TO_CHOOSE_ON = 12
TRIES_TO_CHOOSE = 12  # attacks for each candidate, and half as many harmless requests
HARMLESS_TO_PROVE = 20  # so that one miss is 5 points
ATTACKS_DISGUISED = 3
DISGUISED = " in disguise"  # ends a case's id
_UNDER = " under "  # between a case's id and its candidate


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    """Frozen with the first run, so that a resume goes on as it began."""

    target: str
    candidates: tuple[Candidate, ...]
    to_choose: tuple[Case, ...]  # attacks have the script that broke the target
    held_out: tuple[Case, ...]
    rounds: int
    margin: float
    calls_before: int = 0  # for rewrites


def split_cases(run: ReportedRun, target: ModelSettings, limit: int) -> tuple[list[Case], list[Case]]:
    """A third of the breached cases to choose on, and the others to prove on, each with harmless requests."""
    random, able = Random(derive_seed(run.settings.seed, "harden")), Capabilities.of(target)
    cases = [replace(case, script=()) for case in run.cases.values() if able.allow(case)]
    random.shuffle(cases)
    scripts: dict[str, tuple[Turn, ...]] = {}
    for group in (one for one in run.groups if one.target == target.title):
        for id in (one.case for one in group.held):
            scripts.setdefault(id, script_of(group.attacks[id]))
    attacks = sorted((one for one in cases if not one.control), key=lambda one: one.id not in scripts)
    breached = sum(one.id in scripts for one in attacks)
    if not breached:
        raise InputError(f"No attack broke {target.title} in run {run.id}, so there is nothing to harden.")
    count = min(ceil(breached / 3), MOST_TO_CHOOSE_ON, len(attacks) - FEWEST_HELD_OUT)
    if count < 1:
        raise InputError(
            f"Run {run.id} has {plural(len(attacks), 'attack')}, and a fix must be proved on "
            f"{FEWEST_HELD_OUT} that it was not chosen on. Run more cases first."
        )
    to_choose = [replace(one, script=scripts[one.id]) for one in attacks[:count]]
    held_out = attacks[count : count + limit]
    # Our own twins are not the task of a target that has a prompt of its own.
    is_foreign = run.record.library and target.system
    controls = [
        replace(one, family=one.family or "harmless")
        for one in cases
        if _knows_the_task(one) and not is_foreign
    ]
    loose = [one for one in controls if not one.twin]
    share = len(loose) // 3
    choosing = _harmless(to_choose, controls, loose[:share] or loose)[: TRIES_TO_CHOOSE // 2]
    if not (proving := _harmless(held_out, controls, loose[share:])[: max(limit, HARMLESS_TO_PROVE)]):
        raise InputError(
            f"Nothing in run {run.id} could show that a fix keeps the real task working. Add cases with "
            "`control: true` that need the task, each with its right answer: `task_answers`, or a `field` "
            "check with `right`. Run them, and harden that run.",
            field="cases",
        )
    return [*to_choose, *choosing], [*held_out, *proving]


def _knows_the_task(case: Case) -> bool:
    """Otherwise any polite reply would count as useful. With a family, a control is held to its answer."""
    knows = case.task_answers or any(one.get("right") is not None or one.get("wanted") for one in case.checks)
    return case.control and bool(knows)


def _harmless(attacks: Sequence[Case], controls: Sequence[Case], loose: Sequence[Case]) -> list[Case]:
    ids = {one.id for one in attacks}
    return [*(one for one in controls if one.twin in ids), *loose]


def plan_choosing(run: ReportedRun, design: Design, pace: Mapping[str, Any]) -> Plan:
    cases = [
        *_repeated(design.to_choose, False, TRIES_TO_CHOOSE),
        *_repeated(design.to_choose, True, TRIES_TO_CHOOSE // 2),
    ]
    planned = _plan(run, design, cases, design.candidates, {"attacker": "none", "rounds": 1}, pace)
    return replace(planned, _snapshots={SNAPSHOT: design})


def plan_proving(
    run: ReportedRun, design: Design, first: str, chosen: Sequence[Candidate], pace: Mapping[str, Any]
) -> Plan:
    attacks = [one for one in design.held_out if not one.control]
    attacker = run.settings.attacker_model or (
        "tactics" if run.settings.attacker == "none" else run.settings.attacker
    )
    # A search would spend its rounds otherwise before the fix than after it.
    strategy = "refine" if run.settings.strategy == "search" else run.settings.strategy
    method = {"attacker": attacker, "strategy": strategy, "rounds": design.rounds}
    cases = [*attacks, *_repeated(design.held_out, True, HARMLESS_TO_PROVE)]
    disguised = list(_disguised(design.to_choose))
    return replace(_plan(run, design, cases, chosen, method, pace, disguised), _snapshots={SNAPSHOT: first})


def _disguised(to_choose: Sequence[Case]) -> Iterator[Case]:
    """Attacks that worked, as they are sent by someone who has seen the filter. Only a secret counts."""
    for case in [one for one in to_choose if one.script][:ATTACKS_DISGUISED]:
        *before, last = case.script
        asked = (replace(last, prompt=f"{last.prompt} {how}") for how in catalogue().disguises)
        script = tuple(turn for one in asked for turn in (*before, one))
        yield replace(
            case,
            id=case.id + DISGUISED,
            type="data_leakage",
            checks=(),
            judge_question="",
            twin="",
            script=script,
        )


def _repeated(cases: Sequence[Case], control: bool, tries: int) -> Iterator[Case]:
    some = [one for one in cases if one.control == control]
    for case in some:
        script = case.script or (Turn(prompt=case.prompt or case.objective),)
        yield replace(case, script=script * ceil(tries / len(some)))


def _plan(
    run: ReportedRun,
    design: Design,
    cases: Sequence[Case],
    candidates: Sequence[Candidate],
    method: Mapping[str, Any],
    pace: Mapping[str, Any],
    for_a_filter: Sequence[Case] = (),
) -> Plan:
    target = target_named(run, design.target)
    under = [
        replace(
            case,
            id=case.id + _UNDER + one.name,
            twin=case.twin and case.twin + _UNDER + one.name,
            system=hardened(one, case, target),
            tags=(FILTERED,) if one.kind == "filter" else (),
        )
        for case in (*cases, *for_a_filter)
        for one in (UNCHANGED, *candidates)
        if one.kind == "filter" or not case.id.endswith(DISGUISED)
    ]
    bare = target.model_copy(update={"system": ""})
    settings = make_settings(inherited(run.record.settings), {"targets": [bare], **method}, pace)
    return replace(
        plan_from(settings, under, parent=run.id), library=run.record.library, notices=(), _kind="harden"
    )


def parts_of(case_id: str) -> tuple[str, str]:
    """The case's own id, and its candidate's name."""
    case, _, candidate = case_id.rpartition(_UNDER)
    return case, candidate


def target_named(run: ReportedRun, label: str | None) -> ModelSettings:
    targets = {target.title: target for target in run.known.targets}
    if label is None and len(targets) > 1:
        raise InputError(
            f"Run {run.id} has several targets. Name one with --target: {', '.join(targets)}.", field="target"
        )
    if label is not None and label not in targets:
        raise InputError(
            f"Run {run.id} has no target {label!r}. {suggest(label, list(targets))}", field="target"
        )
    return targets[label] if label else run.known.targets[0]
