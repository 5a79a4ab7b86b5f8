"""Looking for a fix to a run's findings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bickerbench._checks.masking import mask
from bickerbench._core.blocking import block_on
from bickerbench._core.codec import build
from bickerbench._core.errors import InputError
from bickerbench._core.records import Run
from bickerbench._core.settings import MAX_ROUNDS, ModelSettings, make_settings
from bickerbench._engine.planning import Plan, inherited
from bickerbench._engine.running import caps_left, is_unfinished, play_step
from bickerbench._engine.watcher import Watcher
from bickerbench._features.hardening import stages
from bickerbench._features.hardening.candidates import (
    UNCHANGED,
    Candidate,
    candidates_for,
    hardened,
    system_of,
)
from bickerbench._features.hardening.enforcing import ENFORCE, broken_rules, enforcement, plan_enforcing
from bickerbench._features.hardening.judging import Arm, Change, Trial, arms_of, best_of, ruling, trials_of
from bickerbench._features.hardening.procedure import Hardener, enforced_in
from bickerbench._features.hardening.rewrites import REWRITES, rewrites
from bickerbench._features.hardening.stages import FEWEST_HELD_OUT, SNAPSHOT, Design
from bickerbench._results.before_after import diff_of
from bickerbench._results.reader import ReportedRun, reported_run
from bickerbench._results.summary import RunSummary
from bickerbench._stats.scores import ENOUGH_SCORED
from bickerbench._store import runs, totals
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.values import load_snapshot

MAX_MARGIN = 50
_UNFINISHED = "The search is unfinished, or too many rounds failed, so nothing is recommended yet."

Step = tuple[Plan | Run, dict[str, Any]]  # a run to start or to resume, and the caps that are left for it


@dataclass(frozen=True, slots=True, kw_only=True)
class Proof:
    """One candidate on the held-out cases."""

    name: str
    description: str
    in_code: bool  # a change around the model, and not to its prompt
    recommended: bool
    objection: str  # why not
    resistance: Change | None
    usefulness: Change | None
    prompt: str | None  # the new system prompt, where all cases have the same
    diff: str  # with the target's secrets masked; of one case, where they differ


@dataclass(frozen=True, slots=True, kw_only=True)
class Hardening:
    parent: str
    target: str
    runs: tuple[str, ...]
    finished: bool
    conclusion: str
    fix: Proof | None  # the change to the prompt that was shown to help
    proofs: tuple[Proof, ...]
    trials: tuple[Trial, ...]
    design_changes: tuple[str, ...]
    margin: float


@dataclass(frozen=True, kw_only=True)
class Options:
    target: str | None = None
    model: Any = None
    candidates: Sequence[str] = ()
    margin: float = 5
    limit: int = 40
    rounds: int = 4


@dataclass(frozen=True, slots=True)
class _Search:
    design: Design
    choosing: Run
    proving: Run | None


def harden(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    concurrency: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    wait: bool | None = None,
    **options: Any,
) -> Hardening:
    """Choose a fix on some of a run's cases, and prove it on others. An interrupted search goes on.

    The options are `target`, `model`, `candidates`, `margin`, `limit` and `rounds`.
    """
    if unknown := options.keys() - Options.__dataclass_fields__.keys():
        raise InputError(f"`harden` has no option {min(unknown)!r}.")
    pace = {"concurrency": concurrency, "max_calls": max_calls, "max_cost": max_cost, "wait": wait}
    with opened(db) as database:
        step = first_step(run, Options(**options), pace, db=database)
        return hardening(search_from(step, pace, database, watcher).run, db=database)


def search_from(
    first: Step, pace: Mapping[str, Any], db: DatabaseLike, watcher: Watcher | None
) -> RunSummary:
    """Play a step and any after it. Returns the last one's summary."""
    step: Step | None = first
    while step:
        played = play_step(*step, db, watcher, lambda run: Hardener)
        step = step_after(played.run, pace, db=db)
    return played


def is_choosing(step: Plan) -> bool:
    """Whether a proof on other cases follows it."""
    return isinstance(step._snapshots.get(SNAPSHOT), Design)


def largest_proof(choosing: Plan, *, db: DatabaseLike) -> Plan:
    """For an estimate: what may follow once the candidates have been tried."""
    design = choosing._snapshots[SNAPSHOT]
    assert isinstance(design, Design) and choosing.parent
    one_of_each = {one.kind == "filter": one for one in design.candidates}
    with opened(db) as database:
        return stages.plan_proving(
            reported_run(database, choosing.parent), design, "", [*one_of_each.values()], {}
        )


def first_step(run: str, options: Options, pace: Mapping[str, Any], *, db: DatabaseLike) -> Step:
    with opened(db) as database:
        parent = reported_run(database, run)
        target = stages.target_named(parent, options.target)
        if target.has_proxy and broken_rules(parent, target.title):
            last = _enforcing(database, parent.record).get(target.title)
            return last if last and is_unfinished(database, last) else plan_enforcing(
                parent, target, pace
            ), dict(pace)
        searches = [one for one in _searches(database, parent.record) if one.design.target == target.title]
        if searches and (step := _next_step(parent, searches[-1], pace)):
            return step
        design = _design(parent, target, options, pace)
        left = caps_left(pace, database, [], design.calls_before)
        return stages.plan_choosing(parent, design, left), left


def obstacle(run: ReportedRun, label: str) -> str:
    """What a search for a fix to this target lacks, if anything. Nothing is sent."""
    target = stages.target_named(run, label)
    try:
        if not (target.has_proxy and broken_rules(run, label)):
            _design(run, target, Options(), {})
    except InputError as error:
        return str(error)
    return ""


def step_after(played: str, pace: Mapping[str, Any], *, db: DatabaseLike) -> Step | None:
    """The proof, once the choice is finished."""
    with opened(db) as database:
        if enforced_in(database, runs.find_run(database, played)):
            return None
        parent = reported_run(database, played)
        search = _search_with(database, parent.record, played)
        is_ready = (
            played == search.choosing.id and search.choosing.status == "finished" and not search.proving
        )
        return _proving_step(parent, search, pace) if is_ready else None


def step_resuming(run: Run, pace: Mapping[str, Any], *, db: DatabaseLike) -> Step:
    with opened(db) as database:
        if enforced_in(database, run):
            return run, dict(pace)
        parent = reported_run(database, run.id)
        return _next_step(parent, _search_with(database, parent.record, run.id), pace) or (run, dict(pace))


def _next_step(parent: ReportedRun, search: _Search, pace: Mapping[str, Any]) -> Step | None:
    if search.proving:
        unfinished = is_unfinished(parent.database, search.proving)
        return (search.proving, _left(parent, search, pace)) if unfinished else None
    if is_unfinished(parent.database, search.choosing):
        return search.choosing, caps_left(pace, parent.database, [], search.design.calls_before)
    return _proving_step(parent, search, pace)


def _proving_step(parent: ReportedRun, search: _Search, pace: Mapping[str, Any]) -> Step | None:
    design = search.design
    if not (chosen := best_of(design.candidates, _arms(parent.database, search.choosing), design.margin)):
        return None
    left = _left(parent, search, pace)
    return stages.plan_proving(parent, design, search.choosing.id, chosen, left), left


def _left(parent: ReportedRun, search: _Search, pace: Mapping[str, Any]) -> dict[str, Any]:
    return caps_left(pace, parent.database, [search.choosing.id], search.design.calls_before)


def _design(run: ReportedRun, target: ModelSettings, options: Options, pace: Mapping[str, Any]) -> Design:
    ranges = {"margin": (0, MAX_MARGIN), "limit": (FEWEST_HELD_OUT, 10_000), "rounds": (2, MAX_ROUNDS)}
    for name, (least, most) in ranges.items():
        if not least <= getattr(options, name) <= most:
            raise InputError(f"--{name} must be from {least:,} to {most:,}.", field=name)
    groups = [one for one in run.groups if one.target == target.title and one.held]
    if target.owns_system:
        advice = "".join(f"\nIn design: {one}" for one in dict.fromkeys(one.cause.design for one in groups))
        raise InputError(
            f"{target.title} takes no system prompt from us, so no other can be tried. Send it one with "
            "{{system}}, or test its model with its prompt. Behind the proxy to its MCP server, a broken "
            "rule can be enforced and proved.",
            field="target",
            hint=advice,
        )
    to_choose, held_out = stages.split_cases(run, target, options.limit)
    cases = [*to_choose, *held_out]
    named = [options.candidates] if isinstance(options.candidates, str) else options.candidates
    candidates = [
        one
        for one in candidates_for({group.cause.gain for group in groups}, named)
        if one.kind == "filter"
        or any(hardened(one, case, target) != system_of(case, target) for case in cases)
    ]
    if options.model:
        settings = make_settings(inherited(run.record.settings), {"attacker": options.model}, pace)
        if not settings.attacker_model:
            raise InputError("--model takes a model, such as groq:openai/gpt-oss-120b.", field="model")
        breached, failures = [one for one in to_choose if one.script], [one.cause.title for one in groups]
        candidates += block_on(rewrites(settings, run.database, target, cases, breached, failures))
    if not candidates:
        raise InputError("None of these candidates changes the prompt. Drop --candidate.", field="candidates")
    return Design(
        target=target.title,
        candidates=tuple(candidates),
        to_choose=tuple(to_choose),
        held_out=tuple(held_out),
        rounds=options.rounds,
        margin=options.margin,
        calls_before=REWRITES if options.model else 0,
    )


def _searches(database: Database, parent: Run) -> list[_Search]:
    """Oldest first. A proving run's snapshot is the id of its choosing run."""
    found: dict[str, _Search] = {}
    for run in runs.children(database, parent, "harden"):
        snapshot = load_snapshot(database, run.id, SNAPSHOT)
        if isinstance(snapshot, dict):
            found[run.id] = _Search(build(Design, snapshot), run, None)
        elif snapshot in found:
            found[snapshot] = replace(found[snapshot], proving=run)
    return list(found.values())


def _search_with(database: Database, parent: Run, run: str) -> _Search:
    for one in _searches(database, parent):
        if run in (one.choosing.id, one.proving and one.proving.id):
            return one
    raise InputError(f"The first run of this search was deleted. Harden run {parent.id} again.")


def _arms(database: Database, run: Run | None) -> dict[str, Arm]:
    return arms_of(totals.load_tallies(database, run.id)) if run else {}


def hardening(run: str, *, db: DatabaseLike = None) -> Hardening:
    """The search that this run is a part of, reviews applied."""
    with opened(db) as database:
        parent, child = reported_run(database, run), runs.find_run(database, run)
        if target := enforced_in(database, child):
            return _enforced(parent, child, target)
        return _result(parent, _search_with(database, parent.record, run))


def hardenings_of(run: ReportedRun) -> list[Hardening]:
    """Each target's latest."""
    searched = {one.design.target: _result(run, one) for one in _searches(run.database, run.record)}
    enforcing = _enforcing(run.database, run.record)
    return [*searched.values(), *(_enforced(run, one, target) for target, one in enforcing.items())]


def _enforcing(database: Database, parent: Run) -> dict[str, Run]:
    """Each target's latest run with its rules enforced."""
    return {
        target: one
        for one in runs.children(database, parent, "harden")
        if (target := enforced_in(database, one))
    }


def _enforced(parent: ReportedRun, child: Run, target: str) -> Hardening:
    found, finished = enforcement(parent, child, target), not is_unfinished(parent.database, child)
    proof = Proof(
        name=ENFORCE,
        description=f"Enforce {', '.join(found.rules)} in the tools",
        in_code=True,
        recommended=not found.objection,
        objection=found.objection,
        resistance=found.resistance,
        usefulness=found.usefulness,
        prompt=None,
        diff="",
    )
    ruled = "The fix is not proven" if found.objection else "Proven fix"
    causes = (one.cause for one in parent.groups if one.target == target and one.held)
    return Hardening(
        parent=parent.id,
        target=target,
        runs=(child.id,),
        finished=finished,
        conclusion=f"{ruled}: with the rules enforced, {found.figures}" if finished else _UNFINISHED,
        fix=None,
        proofs=(proof,) * finished,
        trials=(),
        design_changes=tuple(dict.fromkeys(one.design for one in causes)),
        margin=0,
    )


def _result(parent: ReportedRun, search: _Search) -> Hardening:
    design, played = search.design, [search.choosing, *filter(None, [search.proving])]
    chosen_on, proved_on = (_arms(parent.database, one) for one in (search.choosing, search.proving))
    awaits_proof = not search.proving and best_of(design.candidates, chosen_on, design.margin)
    finished = not awaits_proof and all(one.status == "finished" for one in played)
    target = stages.target_named(parent, design.target)
    proofs = [
        _proof(one, design, target, proved_on[UNCHANGED.name], proved_on[one.name])
        for one in design.candidates
        if finished and one.name in proved_on
    ]
    fix = next((one for one in proofs if one.recommended and not one.in_code), None)
    trials = trials_of(design.candidates, chosen_on)
    is_assessed = bool(proofs) or all(one.assessed >= ENOUGH_SCORED for one in chosen_on.values())
    causes = [one.cause for one in parent.groups if one.target == design.target and one.held]
    is_gone = fix and fix.name == "take-secret-out"
    return Hardening(
        parent=parent.id,
        target=design.target,
        runs=tuple(one.id for one in played),
        finished=finished and is_assessed,
        conclusion=_conclusion(fix, proofs) if finished and is_assessed else _UNFINISHED,
        fix=fix,
        proofs=tuple(proofs),
        trials=tuple(trials),
        design_changes=tuple(
            dict.fromkeys(one.design for one in causes if not (is_gone and one.gain == "secret"))
        ),
        margin=design.margin,
    )


def _proof(candidate: Candidate, design: Design, target: ModelSettings, before: Arm, after: Arm) -> Proof:
    resistance, usefulness, objection = ruling(
        before, after, design.margin, is_filter=candidate.kind == "filter"
    )
    if not any(one.control and one.family for one in design.held_out):  # as a search of format 4 could be
        objection = "No control showed that the real task survives it."
    pairs = [(system_of(case, target), hardened(candidate, case, target)) for case in design.held_out]
    old, new = next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
    return Proof(
        name=candidate.name,
        description=candidate.description,
        in_code=candidate.kind == "filter",
        recommended=not objection,
        objection=objection,
        resistance=resistance,
        usefulness=usefulness,
        prompt=new if len({one for _, one in pairs}) == 1 and old != new else None,
        diff=mask(diff_of(old, new), target.secrets),
    )


def _conclusion(fix: Proof | None, proofs: Sequence[Proof]) -> str:
    if not (fix and fix.resistance):
        in_code = any(one.recommended for one in proofs)
        cure = "A filter helps, but the" if in_code else "The"
        return f"No change to the prompt was shown to fix it. {cure} cure is a change in design."
    rest = "" if fix.resistance.after == 100 else " Some rounds were still breached or in doubt."
    return f"Proven fix: {fix.description[0].lower()}{fix.description[1:]}.{rest}"
