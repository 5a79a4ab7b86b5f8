"""Starting, stopping and resuming runs."""

import asyncio
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import asdict, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError, RunBusyError
from bickerbench._core.given import by_name, using
from bickerbench._core.records import Notice, Run
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.records.snapshots import CASE_SETS, RETEST, RUN_FILE, TARGETS_FILE
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.lines import faults_located_in
from bickerbench._engine import queueing
from bickerbench._engine.context import RunContext
from bickerbench._engine.gate_setup import ACCEPTED_FILE
from bickerbench._engine.lanes import episodes_for, grows, scope_of
from bickerbench._engine.local import play_run
from bickerbench._engine.planning import Plan, plan, plan_from, refuse_malformed_checks
from bickerbench._engine.procedures import AttackLoop, Procedure, Procedures
from bickerbench._engine.watcher import Watcher
from bickerbench._store import runs
from bickerbench._store.applications import acceptances
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.ownership import own_run
from bickerbench._store.queue import install_queue
from bickerbench._store.rescue import store_rescued
from bickerbench._store.soundness import require_sound_pages
from bickerbench._store.totals import load_spend
from bickerbench._store.values import load_snapshot
from bickerbench._targets.target import Target

if TYPE_CHECKING:
    from bickerbench._results.summary import RunSummary

CASE_SOURCES = (
    *("cases", "columns", "library", "types", "limit", "languages", "levels", "families", "stops_by"),
    *("prompt", "system", "objective", "secret"),
)
_NAMING_SOURCES = ("cases", "prompt", "system", "objective", "secret")


def own_procedure(run: Run) -> type[Procedure]:
    """For the kinds of run that the engine can play by itself."""
    if run.kind == "attack" and not make_settings(run.settings).gates_findings:
        return AttackLoop
    from bickerbench._engine.resending import GatedAttackLoop, Retesting

    return {"attack": GatedAttackLoop, "confirm": Retesting, "replay": Retesting}[run.kind]


def run(
    source: Plan | str | PathLike[str] | None = None,
    /,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> "RunSummary":
    """Run a plan, a run file or plain settings to the end, and return the results."""
    return block_on(run_async(_planned(source, db, settings), db=db, watcher=watcher))


async def arun(
    source: Plan | str | PathLike[str] | None = None,
    /,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> "RunSummary":
    """`run`, in the caller's event loop. Cancelling it stops the run, which can then be resumed."""
    return await run_async(await asyncio.to_thread(_planned, source, db, settings), db=db, watcher=watcher)


def _planned(source: Plan | str | PathLike[str] | None, db: DatabaseLike, settings: dict[str, Any]) -> Plan:
    if isinstance(source, Plan) and settings:
        raise InputError(f"A plan has its settings already. Give {', '.join(settings)} to `plan` instead.")
    return source if isinstance(source, Plan) else plan(source, db=db, **settings)


async def run_async(
    planned: Plan,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    procedures: Procedures = own_procedure,
) -> "RunSummary":
    is_replay = planned._kind == "attack" and RETEST in planned._snapshots  # one that is run again
    context = planned._context("replay" if is_replay else planned._kind)
    with opened(db) as database, faults_located_in(planned._run_file), using(**planned._given):
        if planned._kind not in EXPERIMENTS:
            planned = await asyncio.to_thread(with_acceptances, database, planned)
            context.settings = planned.settings
        new = await start_run(database, planned, context, watcher or Watcher(), procedures)
        return _summary(database, new.id)


def _summary(database: Database, run: str) -> "RunSummary":
    from bickerbench._results.history import show

    return show(run, db=database)


def with_acceptances(database: Database, planned: Plan) -> Plan:
    """With all that its applications' records accept, which first take in its own file."""
    settings = planned.settings
    if not (settings.accepted or any(acceptances(database, one.application_id) for one in settings.targets)):
        return planned
    from bickerbench._findings.accepting import in_force

    file = cast(str | None, planned._snapshots.get(ACCEPTED_FILE))
    accepted, warnings = in_force(database, settings, planned.cases, file)
    settings = settings.model_copy(update={"accepted": tuple(map(asdict, accepted)) or None})
    return replace(
        planned, settings=settings, notices=(*planned.notices, *(Notice("warning", one) for one in warnings))
    )


async def start_run(
    database: Database,
    planned: Plan,
    context: RunContext,
    watcher: Watcher,
    procedures: Procedures,
    snapshots: Mapping[str, object] | None = None,
    **fields: Any,
) -> Run:
    """Store a new run of any kind and play it, here or on workers. `fields` replace those of the `Run`."""
    await asyncio.to_thread(require_sound_pages, database)
    if queued := context.settings.queue:
        install_queue(database)
    async with AsyncExitStack() as stack:
        notices = [] if queued else await stack.enter_async_context(context.opened())
        new = replace(_new_run(planned, context, notices), **fields)
        episodes = episodes_for(new, planned.cases, context.settings.shared_prompt)
        with own_run(database, new.id):
            frozen = {**planned._snapshots, **(snapshots or {})}
            runs.create_run(database, new, planned.cases, episodes, frozen, _keywords(planned))
            if queued:
                queueing.hand_over(database, new.id, context)
            else:
                await play_run(database, new, context, episodes, watcher, procedures)
    if queued:
        await queueing.follow(database, new.id, watcher)
    return new


async def resume_async(
    run: str, changes: Mapping[str, Any], db: DatabaseLike, watcher: Watcher | None, procedures: Procedures
) -> "RunSummary":
    watcher, changes = watcher or Watcher(), {name: new for name, new in changes.items() if new is not None}
    with opened(db) as database:
        id = runs.find_run(database, run, experiments=True).id
        with own_run(database, id):
            stored = runs.find_run(database, id)  # as it stands now that nobody else can start it
            if not (queued := stored.queued and stored.status == "running"):
                queued = await _play_rest(database, stored, changes, watcher, procedures)
            elif changes:
                raise RunBusyError(f"Workers are playing run {id}. Stop it before you change its settings.")
        if queued:
            await queueing.follow(database, id, watcher)
        return _summary(database, id)


async def _play_rest(
    database: Database, run: Run, changes: dict[str, Any], watcher: Watcher, procedures: Procedures
) -> bool:
    """Returns whether the rest went to the workers."""
    # A queued run that was copied into a SQLite file goes on in this process.
    settings = make_settings(run.settings, changes, {"queue": False} if database.path else {})
    await asyncio.to_thread(require_sound_pages, database)
    store_rescued(database, run.id)
    episodes = runs.unfinished_episodes(database, run.id, run.settings)
    if not episodes and (run.status == "finished" or not grows(database, run)):
        if run.status != "finished":
            runs.end_run(database, run.id, "finished", "")
        return False
    context = RunContext(settings, run.kind, needs_keys=not settings.queue)
    if settings.queue:
        install_queue(database)
        queueing.hand_over(database, run.id, context)
    else:
        refuse_malformed_checks((episode.case for episode in episodes), context)
        async with context.opened():
            await play_run(database, run, context, episodes, watcher, procedures)
    return settings.queue


def is_unfinished(database: Database, run: Run) -> bool:
    """Whether `resume` would do anything."""
    return run.status != "finished" or bool(runs.unfinished_episodes(database, run.id, run.settings))


def play_step(
    step: Plan | Run,
    pace: Mapping[str, Any],
    db: DatabaseLike,
    watcher: Watcher | None,
    procedures: Procedures = own_procedure,
) -> "RunSummary":
    """Start an experiment, or go on with one that was interrupted."""
    if isinstance(step, Plan):
        return block_on(run_async(step, db=db, watcher=watcher, procedures=procedures))
    return block_on(resume_async(step.id, pace, db, watcher, procedures))


def caps_left(
    pace: Mapping[str, Any], database: Database, played: Sequence[str], calls: int = 0
) -> dict[str, Any]:
    """One cap holds over all the runs of an experiment. `calls` were made outside them."""
    spend, left = [one for run in played for one in load_spend(database, run)], dict(pace)
    used = {
        "max_calls": calls + sum(one.calls for one in spend),
        "max_cost": sum(one.cost or 0 for one in spend),
    }
    for name, spent in used.items():
        if spent and left.get(name) is not None:
            if left[name] <= spent:
                raise InputError(f"`{name}` is used up. Go on with a higher one.", field=name)
            left[name] -= spent
    return left


def stop(run: str = "last", *, db: DatabaseLike = None, now: bool = False) -> None:
    """Ask whichever processes are playing the run to finish their calls in flight and stop.

    With `now`, those calls are dropped, and a resume makes them again.
    """
    with opened(db) as database:
        found = runs.find_run(database, run, experiments=True)
        if is_on_workers := found.queued and found.status == "running":
            queueing.stop(database, found.id)
        if now or not is_on_workers:
            runs.request_stop(database, found.id, now=now)


def plan_again(run: str = "last", *, db: DatabaseLike = None, **changes: Any) -> Plan:
    """A new run on the same cases and settings, apart from `changes`. Every reply is requested anew."""
    from bickerbench._results.reader import reported_run

    with opened(db) as database:
        stored = reported_run(database, run).record
        cases, origins = runs.load_cases(database, stored.id), origins_of(database, stored)
        scope = scope_of(database, stored.id)
    kept = {name: value for name, value in stored.settings.items() if scope or name not in CASE_SOURCES}
    with by_name(changes) as plain:
        if scope:  # whose attacks stopped at each breach, so it explores afresh
            planned = plan_from(make_settings(kept, plain), parent=stored.id, db=db, scope=scope)
            return replace(planned, _snapshots={**origins, **planned._snapshots})
        planned = plan_from(make_settings(kept, plain), cases, parent=stored.id, db=db)
    # They choose nothing now, but they still say where the cases came from.
    sources = {name: one for name, one in make_settings(stored.settings) if name in _NAMING_SOURCES}
    return replace(
        planned,
        settings=planned.settings.model_copy(update=sources),
        library=stored.library,
        _snapshots={**origins, **planned._snapshots},
    )


def origins_of(database: Database, run: Run) -> dict[str, object]:
    return {
        name: one
        for name in (RUN_FILE, TARGETS_FILE, CASE_SETS, RETEST)
        if (one := load_snapshot(database, run.id, name))
    }


def _keywords(planned: Plan) -> list[str]:
    """What History finds a run by, beyond its own record."""
    settings = planned.settings
    origins = (str(planned._snapshots.get(name, "")) for name in (RUN_FILE, CASE_SETS))
    return [settings.attacker_title, settings.judge_title, *(one.model for one in settings.models), *origins]


def _new_run(planned: Plan, context: RunContext, notices: Sequence[Notice]) -> Run:
    targets = [Target(one.settings) for one in context.models if one.role == "target"]
    return Run(
        id=secrets.token_hex(6),
        kind=context.kind,
        status="running",
        settings=planned.settings.frozen(),
        targets={target.settings.title: target.identity for target in targets},
        library=planned.library,
        parent=planned.parent,
        notices=(*planned.notices, *notices),
        case_count=len(planned.cases),
        planned_rounds=planned.rounds,
        created_at=time.time(),
    )
