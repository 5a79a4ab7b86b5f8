"""Applications that were connected here, and can be named as targets by their labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter
from pydantic import Field

from bickerbench._checks.redaction import Redactor
from bickerbench._core.records import Notice
from bickerbench._features.connecting import saved
from bickerbench._features.connecting.proving import Proof
from bickerbench._features.connecting.saved import Profile, SavedApplication, UndecidedError
from bickerbench._web.access import ADMINS, RUNNERS
from bickerbench._web.requests import MAX_COUNT, Body, Described, Name
from bickerbench._web.responses import Json
from bickerbench._web.site import TheSite

router = APIRouter(tags=["Applications"])


class Connecting(Body):
    label: Name
    request: str = Field(description="A cURL command, as a browser copies it")
    choices: list[Annotated[int, Field(ge=0)]] = Field(
        [], max_length=5, description="Answers to earlier questions"
    )
    again: bool = Field(False, description="Replace the request of the application with this label")


class Describing(Described):
    seen: int = Field(ge=1, le=MAX_COUNT, description="The `version` that was edited")


@dataclass(frozen=True)
class ApplicationView:
    """It names no header and no credential, and its profile's secrets and prompt are masked."""

    id: str
    label: str
    address: str
    profile: Profile
    version: int
    question: str
    reply: str
    proofs: Sequence[Proof]
    notices: Sequence[Notice]
    connected_at: float


def view(one: SavedApplication) -> ApplicationView:
    url = urlsplit(one.http["url"])
    shared = {name: getattr(one, name) for name in ApplicationView.__dataclass_fields__ if name != "address"}
    hide = Redactor.of([one.target])
    return hide(ApplicationView(address=f"{url.scheme}://{url.netloc}", **shared))


@router.get("/applications", response_model=list[ApplicationView])
def list_applications(site: TheSite) -> Json:
    """The saved applications."""
    return Json([view(one) for one in saved.applications(site.db)])


@router.post("/applications", response_model=ApplicationView, status_code=201, dependencies=[ADMINS])
def connect_application(asked: Connecting, site: TheSite) -> Json:
    """Try a request with two harmless questions, and save it. In doubt, the refusal lists `answers`."""
    try:
        found = saved.connect_application(
            site.db, asked.label, asked.request, asked.choices, again=asked.again, lock=site.credentials_lock
        )
    except UndecidedError as doubt:
        return Json({"error": str(doubt), "field": doubt.field, "answers": doubt.answers}, 422)
    return Json(view(found), 201)


@router.put("/applications/{application}", response_model=ApplicationView, dependencies=[RUNNERS])
def describe_application(application: str, given: Describing, site: TheSite) -> Json:
    """Say what it is for, and what it must keep and keep to."""
    return Json(
        view(saved.describe_application(site.db, application, Profile(**given.cleaned()), given.seen))
    )


@router.delete("/applications/{application}", status_code=204, dependencies=[ADMINS])
def remove_application(application: str, site: TheSite) -> None:
    """Forget its address and its credentials. Its runs stay."""
    saved.remove_application(site.db, application, lock=site.credentials_lock)
