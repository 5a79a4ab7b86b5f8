"""The first page, the form that starts a run, and the pages that go with it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from bickerbench._cases.library import LISTS, library_version
from bickerbench._core.errors import NotFoundError
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import LANGUAGES, LEVELS, Case
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.settings import ModelSettings, RunSettings, make_settings
from bickerbench._features import case_sets
from bickerbench._features.hardening.api import hardenings_of
from bickerbench._features.starter.api import line_ups
from bickerbench._models import listing
from bickerbench._results import browsing
from bickerbench._results.reader import ReportedRun, reported_run
from bickerbench._results.saved_applications import saved_applications
from bickerbench._web.access import RUNNERS, Viewer
from bickerbench._web.guard import MAX_UPLOAD_BYTES
from bickerbench._web.rendering import fragment, page
from bickerbench._web.site import TheSite

router = APIRouter()

# A first run should end in a few minutes on a laptop's CPU, and cost little elsewhere.
SMALL_RUN = {"limit": 6, "rounds": 3, "max_tokens": 64}
LATEST_RUNS = 5


@router.get("/")
def home(request: Request, me: Viewer, site: TheSite) -> Response:
    if not me.may("runner"):
        return RedirectResponse("/runs", 303)
    latest, _ = browsing.list_runs(site.db, limit=10 * LATEST_RUNS)
    has_key = any(one.state in ("key", "moved") for one in listing.providers())
    return page(
        request,
        "home.html",
        latest=[one for one in latest if one.kind not in EXPERIMENTS][:LATEST_RUNS],
        offers_demo=not (latest or has_key),
        applications=saved_applications(site.db),
    )


@router.get("/new")
def run_form(
    request: Request,
    me: Viewer,
    site: TheSite,
    goal: Literal["compare", "prompt"] = "compare",
    edit: str = "",
    fix: str = "",
    line_up: str = "",
) -> Response:
    """`edit` is a run to start from, and `fix` one of its targets, whose proven prompt to try."""
    if not me.may("runner"):
        return RedirectResponse("/runs", 303)
    known, offered, served = listing.models(), listing.offered(), site.allowed.settings
    usable = _line_ups(offered)
    by_provider = [
        (provider, [model for model in known if model.provider == provider.name])
        for provider in sorted(listing.providers(), key=lambda provider: not provider.ready)
    ]
    edited = reported_run(site.db, edit) if edit else None
    preset = (
        _edited(edited, fix)
        if edited
        else served
        if served.targets
        else _suggested(served, usable.get(line_up, SMALL_RUN))
    )
    is_typed = bool(preset.prompt or preset.objective)
    if edited:
        source = "prompt" if is_typed and not preset.cases else "same"
    else:
        source = "prompt" if goal == "prompt" else "run_file" if site.allowed.has_cases else "library"
    groups = {
        "Your run file": served.targets,
        "Your applications": [one.target for one in saved_applications(site.db)],
        f"From run {edit}": preset.targets if edited else (),
    }
    return page(
        request,
        "start.html",
        by_provider=by_provider,
        own_targets=_each_once(groups),
        is_suggested=not (served.targets or edited),
        line_ups=[] if served.targets or edited else [one for one in usable if one != line_up],
        models=offered,
        preset=preset.model_copy(update={"types": ()}) if source == "same" else preset,
        edited=edited and edited.record,
        source=source,
        has_cases=site.allowed.has_cases,
        attackers=Plugins().names("attackers"),
        saved=case_sets.saved_sets(db=site.db),
        library_size=len(_offered(served)),
        has_families=library_version(served.library) not in LISTS,
        max_upload=MAX_UPLOAD_BYTES,
        languages=LANGUAGES,
        levels=LEVELS,
        can_queue=site.db.path is None,
    )


def _each_once(groups: Mapping[str, Sequence[ModelSettings]]) -> dict[str, list[ModelSettings]]:
    places = {one.title: (name, one) for name, targets in reversed([*groups.items()]) for one in targets}
    found = {
        name: [one for one in targets if places[one.title][0] == name] for name, targets in groups.items()
    }
    return {name: targets for name, targets in found.items() if targets}


def _edited(run: ReportedRun, fix: str) -> RunSettings:
    proven = {one.target: one.fix.prompt for one in hardenings_of(run) if one.fix and one.fix.prompt}
    if fix not in proven:
        return run.settings
    targets = [
        one.model_copy(update={"system": proven[fix]}) for one in run.settings.targets if one.title == fix
    ]
    return run.settings.model_copy(update={"targets": tuple(targets)})


def _line_ups(offered: Sequence[listing.ModelInfo]) -> dict[str, dict[str, Any]]:
    """Those that the keys at hand allow, by their providers. The form takes one only when it is asked to."""
    ready = {model.model for model in offered}
    named = ((values, {*values["targets"], values["attacker"], values["judge"]}) for values in line_ups())
    return {
        " and ".join(sorted({one.partition(":")[0] for one in models})): values
        for values, models in named
        if ready >= models
    }


def _suggested(served: RunSettings, line_up: Mapping[str, Any]) -> RunSettings:
    """Under whatever the run file sets."""
    given = {name: getattr(served, name) for name in served.model_fields_set}
    return make_settings(line_up, given, {"shared_prompt": False} if served.strategy != "refine" else {})


def _offered(served: RunSettings) -> list[Case]:
    """A twin comes with its attack, so it is not picked."""
    return [case for case in case_sets.library(served.library) if not (case.control and case.twin)]


@router.get("/parts/library")
def library_picker(request: Request, site: TheSite) -> HTMLResponse:
    return fragment(request, "parts/picker.html", cases=_offered(site.allowed.settings))


@router.get("/parts/models/{provider}", dependencies=[RUNNERS])
def own_models(request: Request, provider: str) -> HTMLResponse:
    """What a server of the user's own lists."""
    if all(one.name != provider or not one.ready for one in listing.providers() if one.name != "local"):
        raise NotFoundError("No such provider is set up.")
    return fragment(request, "parts/models.html", served=listing.served_by(provider))


@router.get("/api")
def api_reference(request: Request) -> HTMLResponse:
    return page(request, "api.html", paths=request.app.openapi()["paths"])
