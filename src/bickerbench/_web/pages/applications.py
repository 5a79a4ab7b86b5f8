"""Connecting an application, describing it and testing it."""

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from bickerbench._core.records import LANGUAGES
from bickerbench._features.connecting import saved
from bickerbench._models import listing
from bickerbench._results import browsing
from bickerbench._web.api.applications import view
from bickerbench._web.rendering import page
from bickerbench._web.site import TheSite

router = APIRouter()

LISTED_RUNS = 5


@router.get("/applications")
def applications(request: Request, site: TheSite) -> HTMLResponse:
    return page(request, "applications.html", applications=[view(one) for one in saved.applications(site.db)])


@router.get("/applications/{id}")
def application(request: Request, id: str, site: TheSite) -> HTMLResponse:
    found = saved.find_application(site.db, id)
    runs = browsing.latest_attacks(site.db, found.target.application_id, limit=LISTED_RUNS)
    judges = [one.model for one in listing.models() if one.ready and one.status != "retired"]
    return page(
        request, "application.html", application=view(found), runs=runs, languages=LANGUAGES, judges=judges
    )
