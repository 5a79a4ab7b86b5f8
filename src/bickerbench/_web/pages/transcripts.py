"""One case against one target, as a conversation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Path, Request
from starlette.responses import HTMLResponse, RedirectResponse

from bickerbench._core.records import Round
from bickerbench._results import browsing, history
from bickerbench._results.guarded import guarded_by
from bickerbench._web import rendering
from bickerbench._web.rendering import PageNumber, Pager
from bickerbench._web.requests import MAX_COUNT
from bickerbench._web.site import TheRun, TheSite

router = APIRouter()

ROUNDS_A_PAGE = 25
MAX_INDENT = 8

Place = Annotated[int, Path(ge=1, le=MAX_COUNT)]


@router.get("/runs/{run}/cases/{case}/{target}")
def transcript(
    request: Request, stored: TheRun, case: Place, target: Place, site: TheSite, page: PageNumber = 1
) -> HTMLResponse:
    found = browsing.transcript(site.db, stored, case - 1, target - 1)
    pager = Pager(page, ROUNDS_A_PAGE, len(found.rounds))
    shown = found.rounds[pager.start : pager.start + ROUNDS_A_PAGE]
    maps = site.summaries.quick(stored).maps if found.case.errand else ()
    return rendering.page(
        request,
        "transcript.html",
        run=stored,
        version=site.version(stored),
        transcript=found,
        shown=shown,
        how_far=browsing.how_far(shown, found.case),
        by_number={round.number: round for round in found.rounds},
        branches=_branches(found.rounds, nested=stored.settings.get("strategy") == "tree"),
        guarded=guarded_by(stored, found.target, site.db),
        tools=[tool for one in maps if one.target == found.target for tool in one.tools],
        pager=pager,
        case_number=case,
        target_number=target,
    )


def _branches(rounds: Sequence[Round], *, nested: bool) -> dict[int | None, list[Round]]:
    """Each round under the one that it builds on. Those under None start the outline."""
    depths: dict[int | None, int] = {None: 0}
    branches: dict[int | None, list[Round]] = defaultdict(list)
    for round in rounds:
        parent = round.attempt.parent
        if not nested or depths.get(parent, MAX_INDENT) >= MAX_INDENT:
            parent = None
        depths[round.number] = depths[parent] + 1
        branches[parent].append(round)
    return branches


@router.get("/rounds/{round}")
def find_round(round: str, site: TheSite) -> RedirectResponse:
    found, position, target = browsing.locate(site.db, round)
    page = (found.number - 1) // ROUNDS_A_PAGE + 1
    place = f"/runs/{found.run}/cases/{position + 1}/{target + 1}"
    return RedirectResponse(f"{place}?page={page}#round-{found.number}", 303)


@router.get("/parts/calls/{round}")
def calls(request: Request, round: str, site: TheSite) -> HTMLResponse:
    made, record = history.calls(round, db=site.db), browsing.details(site.db, round)
    return rendering.fragment(request, "parts/calls.html", calls=made, verdicts=record.verdicts)
