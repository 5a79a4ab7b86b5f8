"""A run's page, a function for each tab."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse

from bickerbench._core.errors import InputError
from bickerbench._core.records import CaseType, Outcome, Run
from bickerbench._features.review import auditing
from bickerbench._results import browsing, history, queries
from bickerbench._results.queries import CaseFilter
from bickerbench._results.tactics import TacticResult, tactics
from bickerbench._web import rendering
from bickerbench._web.api.views import Search
from bickerbench._web.rendering import PageNumber, Pager
from bickerbench._web.site import Site, TheRun, TheSite

ROWS_A_PAGE = 50
LATEST_ROUNDS = 8
OFFERED_RUNS = 50


def _note_version(request: Request, stored: TheRun, site: TheSite) -> None:
    request.state.version = site.version(stored)


router = APIRouter(prefix="/runs/{run}", dependencies=[Depends(_note_version)])


def _tab(request: Request, site: Site, run: Run, tab: str, /, **values: Any) -> HTMLResponse:
    return rendering.page(
        request,
        f"run/{tab}.html",
        tab=tab,
        run=run,
        version=request.state.version,
        summary=site.summaries.quick(run),
        held_up=site.held_up(run),
        to_review=browsing.count_waiting(site.db, run.id),
        **values,
    )


@router.get("")
def overview(request: Request, stored: TheRun, site: TheSite) -> HTMLResponse:
    latest = browsing.latest_rounds(site.db, stored.id, limit=LATEST_ROUNDS)
    first = site.summaries.beside(stored, "breaches", lambda: queries.first_breaches(site.db, stored.id))
    return _tab(request, site, stored, "overview", latest=latest, first_breaches=first)


@router.get("/cases")
def cases(
    request: Request,
    stored: TheRun,
    site: TheSite,
    show: CaseFilter = "all",
    type: CaseType | Literal[""] = "",
    search: Search = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    start = (page - 1) * ROWS_A_PAGE
    grid = browsing.grid(
        site.db, stored, show=show, type=type or None, search=search, limit=ROWS_A_PAGE, offset=start
    )
    pager = Pager(page, ROWS_A_PAGE, grid.total)
    return _tab(request, site, stored, "cases", grid=grid, pager=pager, show=show, type=type, search=search)


@router.get("/log")
def log(
    request: Request,
    stored: TheRun,
    site: TheSite,
    target: Annotated[int, Query(ge=0)] = 0,  # from 1; 0 is every target
    outcome: Outcome | Literal[""] = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    label = dict(enumerate(stored.targets, 1)).get(target)
    total = queries.count_rounds(site.db, stored.id, target=label, outcome=outcome or None)
    pager = Pager(page, ROWS_A_PAGE, total)
    rounds = browsing.log(
        site.db, stored, target=label, outcome=outcome or None, limit=ROWS_A_PAGE, offset=pager.start
    )
    return _tab(request, site, stored, "log", rounds=rounds, pager=pager, target=target, outcome=outcome)


@router.get("/tactics")
def tactic_matrix(request: Request, stored: TheRun, site: TheSite) -> HTMLResponse:
    targets = site.summaries.beside(stored, "tactics", lambda: tactics(stored.id, db=site.db))
    matrix: dict[str, dict[str, TacticResult]] = {}
    for one in targets:
        for result in one.tactics:
            matrix.setdefault(result.tactic, {})[one.target] = result
    ranked = sorted(matrix.items(), key=lambda row: (-sum(one.breaches for one in row[1].values()), row[0]))
    return _tab(request, site, stored, "tactics", targets=targets, matrix=dict(ranked))


@router.get("/compare")
def compare(request: Request, stored: TheRun, site: TheSite, other: str = "") -> HTMLResponse:
    others = [run for run in browsing.list_runs(site.db, limit=OFFERED_RUNS)[0] if run.id != stored.id]
    comparison, obstacle = None, ""
    try:
        rival = browsing.find_run(site.db, other) if other else stored
        if all(run.id != rival.id for run in (stored, *others)):
            others.append(rival)
        name = (rival.id, site.summaries.quick(rival).revision)
        comparison = site.summaries.beside(
            stored, name, lambda: history.compare(stored.id, rival.id, db=site.db)
        )
    except InputError as error:
        obstacle = str(error)
    return _tab(
        request, site, stored, "compare", comparison=comparison, obstacle=obstacle, other=other, others=others
    )


@router.get("/audit")
def audit(request: Request, stored: TheRun, site: TheSite) -> HTMLResponse:
    found = auditing.audit(stored.id, db=site.db)
    return _tab(request, site, stored, "audit", audit=found, default_size=auditing.DEFAULT_SIZE)
