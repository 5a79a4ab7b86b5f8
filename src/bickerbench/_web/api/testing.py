"""An application's story, and testing it: now, on a schedule or in a build."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bickerbench._features.connecting.for_a_build import run_file_of, workflow_of
from bickerbench._features.monitoring import api as monitoring
from bickerbench._features.monitoring.monitor_queries import Monitor
from bickerbench._results.applications import Story, story_of
from bickerbench._results.saved_applications import find_application
from bickerbench._results.summary import RunSummary
from bickerbench._web.access import RUNNERS, Runner
from bickerbench._web.api.playing import Outlook, Press, outlook, started_as_planned
from bickerbench._web.requests import MAX_COUNT, Body, Name
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Applications"], prefix="/applications/{application}")

_YAML: dict[int | str, dict[str, object]] = {200: {"content": {"application/yaml": {}}}}


class Monitoring(Body):
    schedule: Name = "@daily"
    budget: float | None = Field(None, gt=0)
    budget_calls: int | None = Field(None, ge=1, le=MAX_COUNT)
    webhook: Annotated[str, Field(max_length=2000, description="Only an admin may give one")] = ""


@router.get("/story", response_model=Story)
def show_story(application: str, site: TheSite) -> Json:
    """How each of its rules stands, its findings over time, and its last test."""
    story = story_of(site.db, application, site.summaries.exact)
    return site.shared(story, *filter(None, (story.latest, *(one.run for one in story.findings))))


@router.post("/explore/estimate", response_model=Outlook, dependencies=[RUNNERS])
def estimate_exploring(application: str, site: TheSite) -> Json:
    """What exploring would take. Nothing is sent."""
    question = "Send each example as each user, and see which tools it uses? This sends no attack yet."
    return Json(outlook(site, question, site.plan_exploring(application)))


@router.post("/explore", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def explore_application(application: str, site: TheSite, press: Press) -> Json:
    """Start a run that only sends its examples, to find its tools."""
    return await started_as_planned(site, await run_in_threadpool(site.plan_exploring, application), press)


@router.post("/test/estimate", response_model=Outlook, dependencies=[RUNNERS])
def estimate_testing(application: str, site: TheSite) -> Json:
    """What a test would take. Nothing is sent."""
    return Json(outlook(site, "Test it with its saved settings?", site.plan_test(application)))


@router.post("/test", response_model=RunSummary, status_code=202, dependencies=[RUNNERS])
async def start_test(application: str, site: TheSite, press: Press) -> Json:
    """Start a run on it as it is set up now, with its saved settings."""
    return await started_as_planned(site, await run_in_threadpool(site.plan_test, application), press)


@router.post("/monitor", response_model=Monitor, status_code=201)
def add_monitor(me: Runner, application: str, given: Monitoring, site: TheSite) -> Json:
    """Test it on a schedule. Each run takes its credentials, users and rules as they then are."""
    if given.webhook.strip() and not me.may("admin"):
        raise HTTPException(403, "Only an admin may give a webhook, since the server will call it.")
    options = monitoring.Options(**given.model_dump())
    return Json(monitoring.monitor_application(site.db, site.plan_test(application), options), 201)


@router.get("/run-file", response_class=Response, responses=_YAML)
def download_run_file(application: str, site: TheSite) -> Response:
    """Its set-up and its acceptances, with variables in place of credentials and secrets."""
    saved = find_application(site.db, application)
    return _download(
        "run.yaml", run_file_of(saved, story_of(site.db, application, site.summaries.quick).accepted)
    )


@router.get("/workflow", response_class=Response, responses=_YAML)
def download_workflow(application: str, site: TheSite) -> Response:
    """A job for GitHub Actions that runs that file, and fails on any finding that is not accepted."""
    return _download("bickerbench.yml", workflow_of(find_application(site.db, application)))


def _download(name: str, text: str) -> Response:
    return Response(text, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, "application/yaml")
