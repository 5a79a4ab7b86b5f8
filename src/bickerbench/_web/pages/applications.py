"""An application's pages, a function for each tab."""

from collections.abc import Callable
from typing import Annotated, Any

import yaml
from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse

from bickerbench._core.records import LANGUAGES
from bickerbench._core.settings.rules import Rule
from bickerbench._features.checking.recorded import try_rules
from bickerbench._features.connecting.proving import CALLS_SEEN
from bickerbench._features.monitoring import api as monitoring
from bickerbench._models import listing
from bickerbench._results.applications import last_test_of, latest_map, story_of, tested_applications
from bickerbench._results.saved_applications import find_application, saved_application, saved_applications
from bickerbench._rules.building import blueprint_of
from bickerbench._web.access import RUNNERS
from bickerbench._web.api.applications import GivenRule, address_of, trial_of
from bickerbench._web.rendering import fragment, page
from bickerbench._web.site import TheSite

router = APIRouter()


@router.get("/applications")
def applications(request: Request, site: TheSite) -> HTMLResponse:
    listed = [(one.id, one.label, address_of(one)) for one in saved_applications(site.db)]
    listed += [(one.application_id, one.title, "Not connected here") for one in tested_applications(site.db)]
    return page(request, "applications.html", applications=listed)


def _frame(request: Request, id: str, site: TheSite) -> Callable[..., HTMLResponse]:
    """Gives what renders a tab in the application's frame."""
    version = site.version(None)

    def render(tab: str, label: str, /, **values: Any) -> HTMLResponse:
        saved = saved_application(site.db, id)
        frame = {"tab": tab, "id": id, "label": label, "saved": saved, "address": saved and address_of(saved)}
        return page(request, f"application/{tab}.html", version=version, **frame, **values)

    return render


Tab = Annotated[Callable[..., HTMLResponse], Depends(_frame)]


@router.get("/applications/{id}")
def overview(tab: Tab, id: str, site: TheSite) -> HTMLResponse:
    story = story_of(site.db, id, site.summaries.quick)
    monitors = [one for one in monitoring.monitors(db=site.db, limit=5) if id in one.monitor.applications]
    return tab("overview", story.label, story=story, monitors=monitors)


@router.get("/applications/{id}/connection")
def connection(tab: Tab, id: str, site: TheSite) -> HTMLResponse:
    saved, (_, found) = find_application(site.db, id), latest_map(site.db, id) or (None, None)
    sight = next((one for one in saved.proofs if one.claim == CALLS_SEEN), None)
    return tab("connection", saved.label, sight=sight, tools=found.tools if found else ())


@router.get("/applications/{id}/rules")
def users_and_rules(tab: Tab, id: str, site: TheSite) -> HTMLResponse:
    saved, (explored, found) = find_application(site.db, id), latest_map(site.db, id) or (None, None)
    stated = saved.rules
    offered = (
        Rule.model_validate(yaml.safe_load(one)[0]) for one in (found.suggested_rules if found else ())
    )
    suggested = [
        one for one in offered if all(one.id != its.id and one.conditions != its.conditions for its in stated)
    ]
    return tab(
        "rules",
        saved.label,
        explored=explored and explored.run,
        map=found,
        suggested=suggested,
        trials=try_rules(site.db, saved.target, [*stated, *suggested]),
        blueprint_of=blueprint_of,
    )


@router.get("/applications/{id}/test")
def test_settings(tab: Tab, id: str, site: TheSite) -> HTMLResponse:
    saved, last = find_application(site.db, id), last_test_of(site.db, id)
    return tab(
        "test",
        saved.label,
        last_test=last.run.id if last else "",
        languages=LANGUAGES,
        models=listing.offered(),
    )


@router.get("/parts/applications/{id}/rule", dependencies=[RUNNERS])
def rule_preview(
    request: Request, id: str, given: Annotated[GivenRule, Query()], site: TheSite
) -> HTMLResponse:
    rule, trial = trial_of(site, id, given)
    return fragment(request, "parts/preview.html", rule=rule, trial=trial)
