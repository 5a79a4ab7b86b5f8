"""Starting, following and reading runs."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.concurrency import run_in_threadpool

from bickerbench import _assembly
from bickerbench._core.records import CaseType, Outcome, RunStatus
from bickerbench._engine import running
from bickerbench._engine.planning import Plan
from bickerbench._engine.watcher import Watcher
from bickerbench._features.hardening.api import Options, first_step, search_from, step_resuming
from bickerbench._features.starter.demo import SEARCH, plan_demo
from bickerbench._results import browsing, history, tactics
from bickerbench._results.comparison import Comparison
from bickerbench._results.queries import CaseFilter
from bickerbench._results.summary import RunSummary
from bickerbench._results.tactics import TargetTactics
from bickerbench._stats.scores import Metric
from bickerbench._web.access import RUNNERS
from bickerbench._web.api.playing import Press, started, started_as_planned
from bickerbench._web.api.views import Limit, Offset, RoundView, Search, view
from bickerbench._web.requests import Caps, RunRequest
from bickerbench._web.responses import Json
from bickerbench._web.site import TheRun, TheSite

router = APIRouter(tags=["Runs"])


@router.post("/demo", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def start_demo(site: TheSite, press: Press) -> Json:
    """Attack a small model on the server's own CPU, and then look for a fix. The first time downloads it."""

    def play(watcher: Watcher) -> RunSummary:
        summary = running.run(plan_demo(), db=site.db, watcher=watcher)
        if summary.status == "finished" and summary.targets[0].breached_cases:
            search_from(first_step(summary.run, Options(**SEARCH), {}, db=site.db), {}, site.db, watcher)
        return summary

    return await started(site, play, press)


@router.post("/runs", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def start_run(request: RunRequest, site: TheSite, press: Press) -> Json:
    """Start a run. The answer comes once its models are ready, and the run goes on in the background."""
    return await started_as_planned(site, await run_in_threadpool(site.plan, request), press)


@router.get("/runs", response_model=history.History)
def list_runs(
    site: TheSite, search: Search = "", status: RunStatus | None = None, limit: Limit = 25, offset: Offset = 0
) -> Json:
    """A page of runs, newest first."""
    runs, total = browsing.list_runs(site.db, search=search, status=status, limit=limit, offset=offset)
    page = history.History([site.summaries.exact(run) for run in runs], total)
    return site.shared(page, *(run.id for run in runs), has_rounds=False)


@router.get("/runs/{run}", response_model=RunSummary)
def show_run(stored: TheRun, site: TheSite) -> Json:
    """A run's results as they stand, reviews applied."""
    return site.shared(site.summaries.exact(stored), stored.id, has_rounds=False)


@router.delete("/runs/{run}", status_code=204, dependencies=[RUNNERS])
def delete_run(stored: TheRun, site: TheSite) -> None:
    """Remove a run with its calls, rounds and reviews."""
    history.delete(stored.id, db=site.db)


@router.post("/runs/{run}/stop", status_code=204, dependencies=[RUNNERS])
def stop_run(stored: TheRun, site: TheSite, now: bool = False) -> None:
    """Ask the run to finish its calls in flight and stop, or with `now` to drop them."""
    running.stop(stored.id, db=site.db, now=now)


@router.post("/runs/{run}/resume", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def resume_run(stored: TheRun, site: TheSite, press: Press, caps: Caps | None = None) -> Json:
    """Play what is missing and try failed rounds again, with higher caps if given."""
    await run_in_threadpool(site.allowed.check_stored, stored)
    changes = caps.model_dump() if caps else {}

    def play(watcher: Watcher) -> RunSummary:
        if stored.kind == "harden":
            return search_from(step_resuming(stored, changes, db=site.db), changes, site.db, watcher)
        return _assembly.resume(stored.id, db=site.db, watcher=watcher, **changes)

    return await started(site, play, press)


@router.post("/runs/{run}/again", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def run_again(stored: TheRun, site: TheSite, press: Press) -> Json:
    """Start a new run on the same cases and settings. Every reply is requested anew."""

    def plan() -> Plan:
        return running.plan_again(stored.id, db=site.db, targets=site.allowed.targets_now(stored))

    return await started_as_planned(site, await run_in_threadpool(plan), press)


@router.get("/runs/{run}/cases", response_model=browsing.Grid)
def list_cases(
    stored: TheRun,
    site: TheSite,
    show: CaseFilter = "all",
    type: CaseType | None = None,
    search: Search = "",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """A page of the grid of cases by targets."""
    page = browsing.grid(site.db, stored, show=show, type=type, search=search, limit=limit, offset=offset)
    return site.shared(page, stored.id, has_rounds=False)


@router.get("/runs/{run}/rounds", response_model=list[RoundView])
def list_rounds(
    stored: TheRun,
    site: TheSite,
    target: str | None = None,
    case: str | None = None,
    outcome: Outcome | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """A page of rounds, by case, target and number."""
    found = browsing.log(
        site.db, stored, target=target, case=case, outcome=outcome, limit=limit, offset=offset
    )
    return site.shared([view(round) for round in found], stored.id)


@router.get("/runs/{run}/tactics", response_model=list[TargetTactics])
def list_tactics(stored: TheRun, site: TheSite) -> Json:
    """Which tactics broke which target."""
    return Json(tactics.tactics(stored.id, db=site.db))


@router.get("/compare", response_model=Comparison)
def compare_runs(
    site: TheSite, run: Annotated[list[str], Query(max_length=10)], metric: Metric | None = None
) -> Json:
    """Rank the targets of one run or of several on their shared cases, and test each pair."""
    comparison = history.compare(*run, metric=metric, db=site.db)
    return site.shared(comparison, *comparison.runs, has_rounds=False)
