"""The form that starts a run, and the pages that go with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from bickerbench._api import cases, models
from bickerbench._api.starter import line_up
from bickerbench._config import RunSettings, make_settings
from bickerbench._plugins import Plugins
from bickerbench._web.access import Viewer
from bickerbench._web.guard import MAX_UPLOAD_BYTES
from bickerbench._web.rendering import fragment, page
from bickerbench._web.site import TheSite

router = APIRouter()

# A first run on a laptop's CPU should end in a few minutes.
LOCAL_SIZE = {"limit": 12, "rounds": 3, "max_tokens": 64}


@dataclass(frozen=True)
class Shelf:
    provider: models.ProviderInfo
    models: Sequence[models.ModelInfo]


@router.get("/")
def run_form(request: Request, me: Viewer, site: TheSite) -> Response:
    if not me.may("runner"):
        return RedirectResponse("/runs", 303)
    known, served = models.models(), site.offer.settings
    shelves = [
        Shelf(provider, [model for model in known if model.provider == provider.name])
        for provider in sorted(models.providers(), key=lambda provider: not provider.ready)
    ]
    return page(
        request,
        "start.html",
        shelves=shelves,
        served=served,
        preset=served if served.targets else _suggested(served, known),
        has_cases=site.offer.has_cases,
        attackers=Plugins().names("attackers"),
        saved=cases.saved_sets(db=site.db),
        library_size=len(cases.library(served.library)),
        max_upload=MAX_UPLOAD_BYTES,
        can_queue=site.db.path is None,
    )


def _suggested(served: RunSettings, known: Sequence[models.ModelInfo]) -> RunSettings:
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


@router.get("/parts/library")
def library_picker(request: Request, site: TheSite) -> HTMLResponse:
    return fragment(request, "parts/picker.html", cases=cases.library(site.offer.settings.library))


@router.get("/api")
def api_reference(request: Request) -> HTMLResponse:
    return page(request, "api.html", paths=request.app.openapi()["paths"])
