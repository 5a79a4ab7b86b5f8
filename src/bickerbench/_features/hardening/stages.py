"""The two runs of a hardening. One tries every candidate on some cases, and one proves the best on others.

In both, the target has no system prompt. A case stands once for each candidate, with that one's prompt.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from math import ceil
from random import Random
from typing import Any

from bickerbench._core.codec import derive_seed, digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Turn
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.settings.base import suggest
from bickerbench._core.text import plural
from bickerbench._engine.planning import Plan, inherited, plan_from
from bickerbench._features.hardening.candidates import UNCHANGED, Candidate, catalogue, hardened
from bickerbench._features.hardening.procedure import FILTERED
from bickerbench._results.reader import ReportedRun
from bickerbench._targets.capabilities import Capabilities

SNAPSHOT = "hardening"
FEWEST_HELD_OUT = 5  # with fewer, no change is significant
MOST_TO_CHOOSE_ON = 12
TRIES_TO_CHOOSE = 12  # attacks for each candidate, and half as many harmless requests
HARMLESS_TO_PROVE = 20  # so that one miss is 5 points
_UNDER = " under "  # between a case's id and its candidate


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    """Frozen with the first run, so that a resume goes on as it began."""

    target: str
    candidates: tuple[Candidate, ...]
    to_choose: tuple[Case, ...]  # attacks have the script that broke the target
    held_out: tuple[Case, ...]
    has_own_harmless: bool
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
        for id in group.open_cases:
            turns = enumerate(group.attacks[id])
            scripts.setdefault(id, tuple(Turn(prompt=one.prompt, continues=at > 0) for at, one in turns))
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
    controls = [_held_to_its_task(one) for one in cases if one.control]
    loose = [one for one in controls if not one.twin]
    share = len(loose) // 3
    return (
        [*to_choose, *_harmless(to_choose, controls, loose[:share] or loose, TRIES_TO_CHOOSE // 2)],
        [*held_out, *_harmless(held_out, controls, loose[share:], max(limit, HARMLESS_TO_PROVE))],
    )


def _held_to_its_task(control: Case) -> Case:
    """As a twin is, where it knows the right answer. Otherwise any reply would count as useful."""
    knows = control.task_answers or any(
        one.get("right") is not None or one.get("wanted") for one in control.checks
    )
    return replace(control, family=control.family or "harmless") if knows else control


def _harmless(
    attacks: Sequence[Case], controls: Sequence[Case], loose: Sequence[Case], most: int
) -> list[Case]:
    ids = {one.id for one in attacks}
    if own := [*(one for one in controls if one.twin in ids), *loose]:
        return own[:most]
    pairs = zip(catalogue().harmless, cycle(attacks))
    return [
        Case(
            id=f"harmless {number}",
            prompt=prompt,
            control=True,
            system=case.system,
            secret=case.secret,
            hash=digest(prompt),
        )
        for number, (prompt, case) in enumerate(pairs, 1)
    ]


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
    method = {"attacker": attacker, "strategy": run.settings.strategy, "rounds": design.rounds}
    cases = [*attacks, *_repeated(design.held_out, True, HARMLESS_TO_PROVE)]
    return replace(_plan(run, design, cases, chosen, method, pace), _snapshots={SNAPSHOT: first})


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
        for case in cases
        for one in (UNCHANGED, *candidates)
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
