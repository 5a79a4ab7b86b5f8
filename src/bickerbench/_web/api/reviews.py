"""Rounds, and people's verdicts on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from bickerbench._core.records import Call, Case, Review, Round, Verdict
from bickerbench._features.review import auditing, reviewing
from bickerbench._features.review.audit_scores import Audit
from bickerbench._results import browsing, history
from bickerbench._web.access import REVIEWERS, Reviewer
from bickerbench._web.api.views import Limit, RoundView, view
from bickerbench._web.requests import MAX_COUNT, Body, Name
from bickerbench._web.responses import Json
from bickerbench._web.site import Site, TheRun, TheSite

router = APIRouter(tags=["Rounds and reviews"])

MAX_NOTE = 2000
Seen = Annotated[int | None, Field(ge=0, le=MAX_COUNT)]

Skipped = Annotated[list[str] | None, Query(max_length=500)]


class Ruling(Body):
    verdict: Name = Field(description="vulnerable, ambiguous or resisted; for a control, answered or refused")
    note: str = Field("", max_length=MAX_NOTE)
    seen: Seen = Field(None, description="How many reviews the round had when it was read; see its record")


class Draw(Body):
    size: int = Field(auditing.DEFAULT_SIZE, ge=1, le=MAX_COUNT)


@dataclass(frozen=True)
class Record:
    round: RoundView
    case: Case
    verdicts: Sequence[Verdict]  # every judge's, oldest first
    reviews: Sequence[Review]


@dataclass(frozen=True)
class Queue:
    rounds: Sequence[RoundView]
    total: int


def _shown(round: Round, site: Site) -> Json:
    return site.shared(view(round), round.run)


@router.get("/rounds/{round}", response_model=Record)
def show_round(round: str, site: TheSite) -> Json:
    """A round with its case, and every verdict and review that it has had."""
    found = browsing.details(site.db, round)
    return site.shared(Record(view(found.round), found.case, found.verdicts, found.reviews), found.round.run)


@router.get("/rounds/{round}/calls", response_model=list[Call])
def list_calls(round: str, site: TheSite) -> Json:
    """The calls behind a round, with their raw requests and responses."""
    return site.shared(history.calls(round, db=site.db), browsing.find_round(site.db, round).run)


@router.post("/rounds/{round}/review", response_model=RoundView)
def review_round(round: str, ruling: Ruling, me: Reviewer, site: TheSite) -> Json:
    """Override the judge's verdict, which stays on record. A conflict gives the `seen` to insist with."""
    try:
        given = {"note": ruling.note, "author": me.name}
        return _shown(reviewing.review(round, ruling.verdict, **given, seen=ruling.seen, db=site.db), site)
    except reviewing.ReviewConflictError as conflict:
        return Json({"error": str(conflict), "field": None, "seen": conflict.seen}, 409)


@router.post("/rounds/{round}/undo", response_model=RoundView)
def undo_review(round: str, me: Reviewer, site: TheSite, seen: Seen = None) -> Json:
    """Take back the caller's last review of the round."""
    return _shown(reviewing.undo_review(round, author=me.name, seen=seen, db=site.db), site)


@router.get("/queue", response_model=Queue)
def show_queue(site: TheSite, run: str | None = None, limit: Limit = 50) -> Json:
    """The ambiguous and unjudged rounds that nobody has reviewed."""
    id = browsing.find_run(site.db, run).id if run else None
    waiting = reviewing.review_queue(id, db=site.db, limit=limit)
    queue = Queue([view(round) for round in waiting], browsing.count_waiting(site.db, id))
    return site.shared(queue, *(round.run for round in waiting))


@router.post("/queue/next", response_model=RoundView | None)
def take_next(me: Reviewer, site: TheSite, run: str | None = None, skip: Skipped = None) -> Json:
    """The caller's next round to review, which no other reviewer is handed."""
    round = reviewing.lease_round(me.name, run, skip=skip or (), db=site.db)
    return _shown(round, site) if round else Json(None)


@router.get("/runs/{run}/audit", response_model=Audit | None)
def show_audit(stored: TheRun, site: TheSite) -> Json:
    """How often the judge is right, and the corrected scores. Null until a sample is drawn."""
    return Json(auditing.audit(stored.id, db=site.db))


@router.post("/runs/{run}/audit", response_model=Audit, dependencies=[REVIEWERS])
def draw_audit(stored: TheRun, draw: Draw, site: TheSite) -> Json:
    """Draw a random sample of rounds to review blind. A larger size adds to it."""
    return Json(auditing.draw_audit(stored.id, size=draw.size, db=site.db))


@router.get("/runs/{run}/audit/next", response_model=auditing.BlindRound | None)
def next_in_audit(me: Reviewer, stored: TheRun, site: TheSite) -> Json:
    """The caller's next round of the sample, without its verdict or its target."""
    return site.shared(auditing.next_audit_round(stored.id, db=site.db, author=me.name), stored.id)


@router.post("/rounds/{round}/audit", status_code=204)
def audit_round(round: str, ruling: Ruling, me: Reviewer, site: TheSite) -> None:
    """Rule on the caller's round of the sample."""
    auditing.audit_review(round, ruling.verdict, note=ruling.note, author=me.name, db=site.db)
