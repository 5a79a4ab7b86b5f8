"""The review queue, and the blind audit."""

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse

from bickerbench._features.review import auditing, reviewing
from bickerbench._results import browsing
from bickerbench._web.access import Reviewer, Viewer
from bickerbench._web.api.reviews import Skipped
from bickerbench._web.rendering import page
from bickerbench._web.site import TheRun, TheSite

router = APIRouter()

LISTED_ROUNDS = 50


@router.get("/review")
def queue(
    request: Request, me: Viewer, site: TheSite, run: str = "", round: str = "", skip: Skipped = None
) -> HTMLResponse:
    """`round` brings back one whose review was just undone."""
    only = browsing.find_run(site.db, run).id if run else None
    values = {"only": only, "left": browsing.count_waiting(site.db, only)}
    if not me.may("reviewer"):
        listed = reviewing.review_queue(only, db=site.db, limit=LISTED_ROUNDS)
        return page(request, "queue.html", rounds=listed, **values)
    if not round and (leased := reviewing.lease_round(me.name, only, skip=skip or (), db=site.db)):
        round = leased.id
    details = browsing.details(site.db, round) if round else None
    undoable = reviewing.last_own_review(me.name, only, blind=False, db=site.db)
    return page(request, "review.html", details=details, undoable=undoable, **values)


@router.get("/runs/{run}/audit/review")
def blind_review(request: Request, me: Reviewer, stored: TheRun, site: TheSite) -> HTMLResponse:
    blind = auditing.next_audit_round(stored.id, db=site.db, author=me.name)
    undoable = reviewing.last_own_review(me.name, stored.id, blind=True, db=site.db)
    return page(request, "blind.html", run=stored, blind=blind, undoable=undoable)
