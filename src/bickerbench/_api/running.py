"""Starting, stopping and resuming runs."""

import secrets
import time
from dataclasses import replace
from os import PathLike
from typing import Any

from bickerbench._api.blocking import block_on
from bickerbench._api.planning import Plan, plan, plan_from
from bickerbench._api.results import show
from bickerbench._codec import digest
from bickerbench._config import RunSettings, load_environment, make_settings
from bickerbench._plugins import Plugins
from bickerbench._records import Episode, Run
from bickerbench._runners.local import play_run
from bickerbench._runners.seating import prepared, seat_models
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.summary import RunSummary
from bickerbench._store import runs
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.ownership import own_run
from bickerbench._store.rescue import store_rescued

_CASE_SOURCES = ("cases", "columns", "types", "limit", "prompt", "system", "objective", "secret")


def run(
    source: Plan | str | PathLike[str] | None = None,
    /,
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    **settings: Any,
) -> RunSummary:
    """Run a plan, a run file or plain settings to the end, and return the results."""
    planned = source if isinstance(source, Plan) else plan(source, **settings)
    return block_on(run_async(planned, db=db, watcher=watcher))


async def run_async(planned: Plan, *, db: DatabaseLike = None, watcher: Watcher | None = None) -> RunSummary:
    settings, plugins = planned.settings, Plugins()
    seats = seat_models(settings, load_environment(), plugins)
    with opened(db) as database:
        async with prepared(seats) as notices:
            new = Run(
                id=secrets.token_hex(6),
                status="running",
                settings=settings.frozen(),
                targets={
                    seat.settings.title: digest(seat.settings.model_copy(update={"label": ""}))
                    for seat in seats
                    if seat.role == "target"
                },
                library=planned.library,
                parent=planned.parent,
                notices=(*planned.notices, *notices),
                case_count=len(planned.cases),
                planned_rounds=planned.rounds,
                created_at=time.time(),
            )
            episodes = _episodes(new, planned)
            with own_run(database, new.id):
                runs.create_run(database, new, planned.cases, episodes)
                await play_run(database, new, settings, episodes, seats, plugins, watcher or Watcher())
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
    with opened(db) as database:
        stored = runs.find_run(database, run)
        settings, plugins = make_settings(stored.settings, changes), Plugins()
        with own_run(database, stored.id):
            store_rescued(database, stored.id)
            episodes = runs.unfinished_episodes(database, stored.id, stored.settings)
            if episodes:
                seats = seat_models(settings, load_environment(), plugins)
                async with prepared(seats):
                    await play_run(database, stored, settings, episodes, seats, plugins, watcher or Watcher())
            elif stored.status != "finished":
                runs.end_run(database, stored.id, "finished", "")
        return show(stored.id, db=database)


def stop(run: str = "last", *, db: DatabaseLike = None) -> None:
    """Ask whichever process is playing the run to finish its calls in flight and stop."""
    with opened(db) as database:
        runs.request_stop(database, runs.find_run(database, run).id)


def plan_again(run: str = "last", *, db: DatabaseLike = None, **changes: Any) -> Plan:
    """A new run on the same cases and settings, apart from `changes`. Every reply is requested anew."""
    with opened(db) as database:
        stored = runs.find_run(database, run)
        cases = runs.load_cases(database, stored.id)
    kept = {name: value for name, value in stored.settings.items() if name not in _CASE_SOURCES}
    settings: RunSettings = make_settings(kept, changes)
    return replace(plan_from(settings, cases, parent=stored.id), library=stored.library)


def _episodes(run: Run, planned: Plan) -> list[Episode]:
    lanes = [tuple(run.targets)] if planned.settings.shared_prompt else [(label,) for label in run.targets]
    return [
        Episode(id=digest(run.id, case.id, lane), run=run.id, position=position, case=case, targets=lane)
        for position, case in enumerate(planned.cases)
        for lane in lanes
    ]
