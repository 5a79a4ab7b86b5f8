"""What takes up a run of any kind. The engine lies below the features, so it is handed their procedures."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from bickerbench._core.blocking import block_on
from bickerbench._core.records import Run
from bickerbench._engine import running
from bickerbench._engine.planning import Plan
from bickerbench._engine.procedures import Procedure
from bickerbench._engine.watcher import Watcher
from bickerbench._features.hardening.procedure import Hardener
from bickerbench._features.rejudge.procedure import Rejudger
from bickerbench._results.summary import RunSummary
from bickerbench._store.database import DatabaseLike


def any_procedure(run: Run) -> type[Procedure]:
    of_features: dict[str, type[Procedure]] = {"harden": Hardener, "rejudge": Rejudger}
    return of_features.get(run.kind) or running.own_procedure(run)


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
    resuming = aresume(
        run,
        db=db,
        watcher=watcher,
        concurrency=concurrency,
        max_calls=max_calls,
        max_cost=max_cost,
        wait=wait,
    )
    return block_on(resuming)


async def aresume(
    run: str = "last",
    *,
    db: DatabaseLike = None,
    watcher: Watcher | None = None,
    concurrency: int | None = None,
    max_calls: int | None = None,
    max_cost: float | None = None,
    wait: bool | None = None,
) -> RunSummary:
    """`resume`, in the caller's event loop."""
    changes = {"concurrency": concurrency, "max_calls": max_calls, "max_cost": max_cost, "wait": wait}
    return await running.resume_async(run, changes, db, watcher, any_procedure)


def play_step(
    step: Plan | Run, pace: Mapping[str, Any], db: DatabaseLike, watcher: Watcher | None
) -> RunSummary:
    return running.play_step(step, pace, db, watcher, any_procedure)


def work(
    *,
    db: DatabaseLike = None,
    concurrency: int | None = None,
    stop: threading.Event | None = None,
    log: Callable[[str], None] = lambda line: None,
) -> None:
    """Play queued episodes and due monitors until `stop` is set. `concurrency` caps calls in flight here."""
    from bickerbench._features.cluster.api import serve_queue
    from bickerbench._features.monitoring.api import run_monitors

    serve_queue(db, concurrency, stop or threading.Event(), log, any_procedure, run_monitors)
