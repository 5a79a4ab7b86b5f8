"""Starting, stopping and resuming runs."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from bickerbench._api.blocking import block_on
from bickerbench._api.planning import Plan, plan, plan_from
from bickerbench._api.results import show
from bickerbench._calls.seat import Seat
from bickerbench._codec import digest
from bickerbench._config import RunSettings, make_settings
from bickerbench._errors import InputError, RunBusyError
from bickerbench._plugins import Plugins
from bickerbench._records import Case, Episode, Notice, Run
from bickerbench._runners.local import play_run
from bickerbench._runners.queued import environment_for, follow, hand_over, stop_queued
from bickerbench._runners.rejudging import judges_only, source_of
from bickerbench._runners.seating import prepared, seat_models
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.summary import RunSummary
from bickerbench._store import queue, runs
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.ownership import own_run
from bickerbench._store.rescue import store_rescued

CASE_SOURCES = ("cases", "columns", "types", "limit", "prompt", "system", "objective", "secret")


def run(
    source: Plan | str | PathLike[str] | None = None,
    /,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> RunSummary:
    """Run a plan, a run file or plain settings to the end, and return the results."""
    if isinstance(source, Plan) and settings:
        raise InputError(f"A plan has its settings already. Give {', '.join(settings)} to `plan` instead.")
    planned = source if isinstance(source, Plan) else plan(source, db=db, **settings)
    return block_on(run_async(planned, db=db, watcher=watcher))


async def run_async(planned: Plan, *, db: DatabaseLike = None, watcher: Watcher | None = None) -> RunSummary:
    settings, plugins, watcher = planned.settings, Plugins(), watcher or Watcher()
    seats = seat_models(settings, environment_for(settings), plugins)
    with opened(db) as database:
        if settings.queue:
            queue.install_queue(database)
            new = _new_run(planned, seats)
            with own_run(database, new.id):
                runs.create_run(
                    database, new, planned.cases, episodes_for(new, planned.cases, settings.shared_prompt)
                )
                hand_over(database, new.id, settings, seats)
            await follow(database, new.id, watcher)
        else:
            async with prepared(seats) as notices:
                new = _new_run(planned, seats, notices)
                episodes = episodes_for(new, planned.cases, settings.shared_prompt)
                with own_run(database, new.id):
                    runs.create_run(database, new, planned.cases, episodes)
                    await play_run(database, new, settings, episodes, seats, plugins, watcher)
        return show(new.id, db=database)


def resume(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    concurrency: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    wait: bool | None = None,
) -> RunSummary:
    """Play what is missing and try failed rounds again. No stored reply is requested twice."""
    changes = {"concurrency": concurrency, "max_calls": max_calls, "max_cost": max_cost, "wait": wait}
    return block_on(resume_async(run, changes, db=db, watcher=watcher))


async def resume_async(
    run: str, changes: dict[str, Any], *, db: DatabaseLike = None, watcher: Watcher | None = None
) -> RunSummary:
    watcher, changes = watcher or Watcher(), {name: new for name, new in changes.items() if new is not None}
    with opened(db) as database:
        id = runs.find_run(database, run).id
        with own_run(database, id):
            stored = runs.find_run(database, id)  # as it stands now that nobody else can start it
            if not (queued := stored.queued and stored.status == "running"):
                queued = await _play_rest(database, stored, changes, watcher)
            elif changes:
                raise RunBusyError(f"Workers are playing run {id}. Stop it before you change its settings.")
        if queued:
            await follow(database, id, watcher)
        return show(id, db=database)


async def _play_rest(database: Database, run: Run, changes: dict[str, Any], watcher: Watcher) -> bool:
    """Returns whether the rest went to the workers."""
    # A queued run that was copied into a SQLite file goes on in this process.
    settings = make_settings(run.settings, changes, {"queue": False} if database.path else {})
    store_rescued(database, run.id)
    episodes = runs.unfinished_episodes(database, run.id, run.settings)
    if not episodes:
        if run.status != "finished":
            runs.end_run(database, run.id, "finished", "")
        return False
    plugins, seated = Plugins(), judges_only(settings) if source_of(database, run) else settings
    seats = seat_models(seated, environment_for(seated), plugins)
    if settings.queue:
        queue.install_queue(database)
        hand_over(database, run.id, settings, seats)
    else:
        async with prepared(seats):
            await play_run(database, run, settings, episodes, seats, plugins, watcher)
    return settings.queue


def stop(run: str = "last", *, db: DatabaseLike = None) -> None:
    """Ask whichever processes are playing the run to finish their calls in flight and stop."""
    with opened(db) as database:
        found = runs.find_run(database, run)
        if found.queued and found.status == "running":
            stop_queued(database, found.id)
        else:
            runs.request_stop(database, found.id)


def plan_again(run: str = "last", *, db: DatabaseLike = None, **changes: Any) -> Plan:
    """A new run on the same cases and settings, apart from `changes`. Every reply is requested anew."""
    with opened(db) as database:
        stored = runs.find_run(database, run)
        cases = runs.load_cases(database, stored.id)
    kept = {name: value for name, value in stored.settings.items() if name not in CASE_SOURCES}
    settings: RunSettings = make_settings(kept, changes)
    return replace(plan_from(settings, cases, parent=stored.id, db=db), library=stored.library)


def _new_run(planned: Plan, seats: Sequence[Seat], notices: Sequence[Notice] = ()) -> Run:
    # What a target is called, and where its code is checked out, do not make it another target.
    incidental = {"label": "", "folder": ""}
    targets = [seat.settings for seat in seats if seat.role == "target"]
    return Run(
        id=secrets.token_hex(6),
        status="running",
        settings=planned.settings.frozen(),
        targets={target.title: digest(target.model_copy(update=incidental)) for target in targets},
        library=planned.library,
        parent=planned.parent,
        notices=(*planned.notices, *notices),
        case_count=len(planned.cases),
        planned_rounds=planned.rounds,
        created_at=time.time(),
    )


def episodes_for(run: Run, cases: Sequence[Case], shared_prompt: bool) -> list[Episode]:
    lanes = [tuple(run.targets)] if shared_prompt else [(label,) for label in run.targets]
    return [
        Episode(id=digest(run.id, case.id, lane), run=run.id, position=position, case=case, targets=lane)
        for position, case in enumerate(cases)
        for lane in lanes
    ]
