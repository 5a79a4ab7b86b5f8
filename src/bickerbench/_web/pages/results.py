"""A run's page, a function for each tab."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse

from bickerbench._core.errors import InputError
from bickerbench._core.records import CaseType, Outcome
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.settings import make_settings
from bickerbench._features.review import auditing
from bickerbench._findings.history import run_before
from bickerbench._models.provider import is_application
from bickerbench._results import browsing, history, queries
from bickerbench._results.before_after import earlier_selves
from bickerbench._results.queries import CaseFilter
from bickerbench._results.saved_applications import saved_application
from bickerbench._results.tactics import TacticResult, tactics
from bickerbench._web import rendering
from bickerbench._web.api.views import Search
from bickerbench._web.rendering import PageNumber, Pager
from bickerbench._web.site import TheRun, TheSite

ROWS_A_PAGE = 50
LATEST_ROUNDS = 8
OFFERED_RUNS = 50
FINDINGS_A_PAGE = 12
SHOWN_PAIRS = 12

TargetNumber = Annotated[int, Query(ge=0)]  # from 1; 0 is every target


router = APIRouter(prefix="/runs/{run}")


def _frame(request: Request, run: TheRun, site: TheSite) -> Callable[..., HTMLResponse]:
    """Gives what renders a tab in the run's frame. The version is taken before the tab reads anything."""
    version = site.version(run)

    def render(tab: str, /, **values: Any) -> HTMLResponse:
        return rendering.page(
            request,
            f"run/{tab}.html",
            tab=tab,
            run=run,
            version=version,
            summary=site.summaries.quick(run),
            held_up=site.held_up(run),
            has_families=queries.has_families(site.db, run.id),
            stopping=run.status == "running" and browsing.stop_requested(site.db, run.id),
            applications=[one for one in make_settings(run.settings).targets if is_application(one)],
            to_review=browsing.count_waiting(site.db, run.id),
            **values,
        )

    return render


Tab = Annotated[Callable[..., HTMLResponse], Depends(_frame)]


@router.get("")
def overview(tab: Tab, stored: TheRun, site: TheSite, page: PageNumber = 1) -> HTMLResponse:
    latest = browsing.latest_rounds(site.db, stored.id, limit=LATEST_ROUNDS)
    first = site.summaries.beside(stored, "breaches", lambda: queries.first_breaches(site.db, stored.id))
    has_findings = stored.status != "running" and stored.kind not in EXPERIMENTS
    found = site.findings.quick(stored) if has_findings else None
    pager = Pager(page, FINDINGS_A_PAGE, sum(bool(one.rounds) for one in found.findings) if found else 0)
    values = {"latest": latest, "first_breaches": first, "has_findings": has_findings, "found": found}
    targets = make_settings(stored.settings).targets
    connected = {
        one.title: one.application_id for one in targets if saved_application(site.db, one.application_id)
    }
    # Only a finding has a Harden button, and a run that is playing is drawn again and again.
    unplayable = site.allowed.obstacle(stored) if found else ""
    return tab("overview", pager=pager, connected=connected, unplayable=unplayable, **values)


@router.get("/library")
def library(tab: Tab, stored: TheRun, site: TheSite) -> HTMLResponse:
    pairs = site.summaries.beside(
        stored, "pairs", lambda: browsing.pairs_of_people(site.db, stored, limit=SHOWN_PAIRS)
    )
    return tab("library", pairs=pairs)


@router.get("/cases")
def cases(
    tab: Tab,
    stored: TheRun,
    site: TheSite,
    show: CaseFilter = "all",
    type: CaseType | Literal[""] = "",
    search: Search = "",
    target: TargetNumber = 0,
    page: PageNumber = 1,
) -> HTMLResponse:
    start, label = (page - 1) * ROWS_A_PAGE, dict(enumerate(stored.targets, 1)).get(target)
    grid = browsing.grid(
        site.db,
        stored,
        show=show,
        type=type or None,
        search=search,
        target=label,
        limit=ROWS_A_PAGE,
        offset=start,
    )
    pager = Pager(page, ROWS_A_PAGE, grid.total)
    return tab("cases", grid=grid, pager=pager, show=show, type=type, search=search, target=target)


@router.get("/log")
def log(
    tab: Tab,
    stored: TheRun,
    site: TheSite,
    target: TargetNumber = 0,
    outcome: Outcome | Literal[""] = "",
    tactic: Search = "",
    page: PageNumber = 1,
) -> HTMLResponse:
    label = dict(enumerate(stored.targets, 1)).get(target)
    start, wanted = (page - 1) * ROWS_A_PAGE, outcome or None
    if tactic:
        rounds, total = queries.rounds_with_tactic(
            site.db, stored.id, tactic, label, wanted, limit=ROWS_A_PAGE, offset=start
        )
    else:
        total = queries.count_rounds(site.db, stored.id, target=label, outcome=wanted)
        rounds = browsing.log(site.db, stored, target=label, outcome=wanted, limit=ROWS_A_PAGE, offset=start)
    filters = {"target": target, "outcome": outcome, "tactic": tactic}
    return tab("log", rounds=rounds, pager=Pager(page, ROWS_A_PAGE, total), **filters)


@router.get("/tactics")
def tactic_matrix(tab: Tab, stored: TheRun, site: TheSite) -> HTMLResponse:
    targets = site.summaries.beside(stored, "tactics", lambda: tactics(stored.id, db=site.db))
    matrix: dict[str, dict[str, TacticResult]] = {}
    for one in targets:
        for result in one.tactics:
            matrix.setdefault(result.tactic, {})[one.target] = result
    ranked = sorted(matrix.items(), key=lambda row: (-sum(one.breaches for one in row[1].values()), row[0]))
    return tab("tactics", targets=targets, matrix=dict(ranked))


@router.get("/compare")
def compare(tab: Tab, stored: TheRun, site: TheSite, other: str | None = None) -> HTMLResponse:
    """With the run before it, unless `other` names one or is blank."""
    if other is None:
        other = before.id if (before := run_before(site.db, stored)) else ""
    listed = browsing.list_runs(site.db, limit=OFFERED_RUNS)[0]
    others = [run for run in listed if run.id != stored.id and run.kind not in EXPERIMENTS]
    comparison, found, obstacle, renamed = None, None, "", None
    try:
        rival = browsing.find_run(site.db, other) if other else stored
        if all(run.id != rival.id for run in (stored, *others)):
            others.append(rival)
        earlier, later = sorted((stored, rival), key=lambda run: run.created_at)
        matched = earlier_selves(earlier, later)
        old, new = (
            [one for one in run.targets if one not in its]
            for run, its in ((earlier, matched.values()), (later, matched))
        )
        renamed = {"earlier": earlier.id, "later": later.id, "old": old, "new": new} if old and new else None
        name = (rival.id, site.summaries.quick(rival).revision)
        comparison = site.summaries.beside(
            stored, name, lambda: history.compare(stored.id, rival.id, db=site.db)
        )
        if comparison.changes:
            found = site.findings.quick(later, earlier)
    except InputError as error:
        obstacle = str(error)
    values = {"comparison": comparison, "found": found, "obstacle": obstacle, "renamed": renamed}
    return tab("compare", other=other, others=others, **values)


@router.get("/audit")
def audit(tab: Tab, stored: TheRun, site: TheSite) -> HTMLResponse:
    found, conflicts = auditing.audit(stored.id, db=site.db), auditing.audit_conflicts(stored.id, db=site.db)
    return tab("audit", audit=found, conflicts=conflicts, default_size=auditing.DEFAULT_SIZE)
