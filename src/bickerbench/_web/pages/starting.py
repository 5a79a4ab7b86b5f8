"""The form that starts a run, and the pages that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from bickerbench._cases.library import LISTS, library_version
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import LANGUAGES, LEVELS, Case
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._features import case_sets
from bickerbench._features.starter.api import line_up
from bickerbench._models import listing
from bickerbench._web.access import Viewer
from bickerbench._web.guard import MAX_UPLOAD_BYTES
from bickerbench._web.rendering import fragment, page
from bickerbench._web.site import TheSite

router = APIRouter()

# A first run on a laptop's CPU should end in a few minutes.
LOCAL_SIZE = {"limit": 6, "rounds": 3, "max_tokens": 64}


@dataclass(frozen=True)
class ProviderModels:
    provider: listing.ProviderInfo
    models: Sequence[listing.ModelInfo]


@router.get("/")
def run_form(request: Request, me: Viewer, site: TheSite) -> Response:
    if not me.may("runner"):
        return RedirectResponse("/runs", 303)
    known, served = listing.models(), site.allowed.settings
    by_provider = [
        ProviderModels(provider, [model for model in known if model.provider == provider.name])
        for provider in sorted(listing.providers(), key=lambda provider: not provider.ready)
    ]
    return page(
        request,
        "start.html",
        by_provider=by_provider,
        served=served,
        preset=served if served.targets else _suggested(served, known),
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


def _suggested(served: RunSettings, known: Sequence[listing.ModelInfo]) -> RunSettings:
    """The fullest line-up that the keys at hand allow, under whatever the run file sets."""
    ready = {model.model for model in known if model.ready}
    local = {"targets": [model.model for model in known if model.provider == "local"][:2], **LOCAL_SIZE}
    usable = (
        values
        for values in (line_up(), line_up(small=True))
        if ready.issuperset({*values["targets"], values["attacker"], values["judge"]} - {"checks"})
    )
    given = {name: getattr(served, name) for name in served.model_fields_set}
    values = {**next(usable, local), **given}
    return make_settings(values, {"shared_prompt": False} if served.strategy != "refine" else {})


def _offered(served: RunSettings) -> list[Case]:
    """A twin comes with its attack, so it is not picked."""
    return [case for case in case_sets.library(served.library) if not (case.control and case.twin)]


@router.get("/parts/library")
def library_picker(request: Request, site: TheSite) -> HTMLResponse:
    return fragment(request, "parts/picker.html", cases=_offered(site.allowed.settings))


@router.get("/api")
def api_reference(request: Request) -> HTMLResponse:
    return page(request, "api.html", paths=request.app.openapi()["paths"])
