"""The monitoring dashboard."""

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from bickerbench._features.monitoring import alert_queries, api as monitoring
from bickerbench._results import browsing
from bickerbench._web import rendering
from bickerbench._web.charts import MAX_POINTS
from bickerbench._web.rendering import PageNumber, Pager
from bickerbench._web.site import TheSite

router = APIRouter()

BREACHES_A_PAGE = 50
SHOWN_RUNS = 20


@router.get("/monitors")
def dashboard(request: Request, site: TheSite) -> HTMLResponse:
    version = site.version(None)
    running, _ = browsing.list_runs(site.db, status="running", limit=SHOWN_RUNS)
    return rendering.page(
        request,
        "monitors.html",
        version=version,
        monitors=monitoring.monitors(db=site.db, limit=MAX_POINTS),
        running=[site.summaries.quick(run) for run in running],
    )


@router.get("/alerts/{id}")
def alert(request: Request, id: str, site: TheSite, page: PageNumber = 1) -> HTMLResponse:
    found = alert_queries.find_alert(site.db, id)
    pager = Pager(page, BREACHES_A_PAGE, len(found.new_breaches))
    rounds = browsing.rounds_among(site.db, found.new_breaches[pager.start : pager.start + pager.size])
    return rendering.page(request, "alert.html", alert=found, rounds=rounds, pager=pager)
