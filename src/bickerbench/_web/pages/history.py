"""The page that lists runs."""

from typing import Literal, get_args

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from bickerbench._core.records import RunStatus
from bickerbench._results import browsing
from bickerbench._web import rendering
from bickerbench._web.api.views import Search
from bickerbench._web.rendering import PageNumber, Pager
from bickerbench._web.site import TheSite

router = APIRouter()

RUNS_A_PAGE = 20


@router.get("/runs")
def history(
    request: Request,
    site: TheSite,
    search: Search = "",
    status: RunStatus | Literal[""] = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    version = site.version(None)
    runs, total = browsing.list_runs(
        site.db, search=search, status=status or None, limit=RUNS_A_PAGE, offset=(page - 1) * RUNS_A_PAGE
    )
    return rendering.page(
        request,
        "history.html",
        version=version,
        listed=site.summaries.listed(runs),
        pager=Pager(page, RUNS_A_PAGE, total),
        search=search,
        status=status,
        statuses=get_args(RunStatus),
    )
