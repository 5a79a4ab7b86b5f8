"""Applications that were connected here, and can be named as targets by their labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter
from pydantic import Field

from bickerbench._checks.redaction import Redactor
from bickerbench._core.records import Notice
from bickerbench._core.records.runs import Proof
from bickerbench._core.settings.examples import LONGEST_TURN, MOST_EXAMPLES, MOST_TURNS
from bickerbench._core.settings.rules import LONGEST_EXPRESSION
from bickerbench._features.checking.recorded import RuleTrial, try_rules
from bickerbench._features.connecting import describing, saved
from bickerbench._features.connecting.saved import UndecidedError
from bickerbench._results.private import passwords_of
from bickerbench._results.saved_applications import (
    Profile,
    SavedApplication,
    Wiring,
    find_application,
    saved_applications,
)
from bickerbench._rules.building import Blueprint, Kind, rule_from
from bickerbench._web.access import ADMINS, RUNNERS
from bickerbench._web.requests import MAX_COUNT, MAX_MODELS, Body, Described, Method, Name, cleaned
from bickerbench._web.responses import Json
from bickerbench._web.site import Site, TheSite

router = APIRouter(tags=["Applications"], prefix="/applications")

Port = Annotated[int | None, Field(ge=1024, le=65535)]
Address = Annotated[str, Field(max_length=2000)]


class Connecting(Body):
    label: Name
    request: str = Field(description="A cURL command, as a browser copies it")
    choices: list[Annotated[int, Field(ge=0)]] = Field(
        [], max_length=5, description="Answers to earlier questions"
    )
    again: bool = Field(False, description="Replace the request of the application with this label")


class Describing(Described):
    """What is left out stays as it is."""

    examples: list[Annotated[str, Field(max_length=LONGEST_TURN * MOST_TURNS)]] = Field(
        [], max_length=MOST_EXAMPLES
    )
    refusals: list[Name] = Field([], max_length=5, description="How a refused call's result starts")
    method: Method | None = None
    seen: int = Field(ge=1, le=MAX_COUNT, description="The `version` that was edited")


class Rewiring(Body):
    """What is left out stays as it is."""

    reply: Name = ""
    tool_calls: Name = ""
    shows_calls: bool = False
    ignore: list[Name] = Field([], max_length=MAX_MODELS)
    proved: bool = Field(True, description="Whether a second turn is known to join the first")
    user_field: Name = ""
    reset: Address = ""
    traces: Port = None
    proxy: Address = ""
    proxy_port: Port = None
    timeout: float | None = Field(None, gt=0, le=3600)
    rpm: float | None = Field(None, gt=0)


class Looking(Body):
    example: str = Field(max_length=LONGEST_TURN)


class GivenUser(Body):
    name: Name
    facts: list[Name] = Field([], max_length=MAX_MODELS, description="Such as `account = A-1`")
    sign_in: str = Field("", max_length=100_000, description="A cURL command of theirs, or its headers")
    replaces: Name = Field("", description="The user that this one edits")


class GivenRule(Body):
    kind: Kind
    tool: Name = ""
    argument: Name = ""
    value: str = Field("", max_length=LONGEST_EXPRESSION)
    id: Name = ""
    says: str = Field("", max_length=1000)
    replaces: Name = Field("", description="The id of the rule that this one edits")


@dataclass(frozen=True)
class ApplicationView:
    """It names no header and no credential. Its secrets, its prompt and its users' passwords are masked."""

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
    wiring: Wiring
    users: Mapping[str, Mapping[str, Sequence[str]]]  # each with their facts
    proved_rules: Sequence[Mapping[str, Any]]
    method: Mapping[str, Any]


def address_of(one: SavedApplication) -> str:
    url = urlsplit(one.http["url"])
    return f"{url.scheme}://{url.netloc}"


def masked(one: SavedApplication) -> Redactor:
    target = one.target
    return Redactor((*target.secrets, *passwords_of(target.users)), [target.known_system])


def _view(one: SavedApplication) -> ApplicationView:
    own = {"address": address_of(one), "users": {user.name: user.facts for user in one.users}}
    shared = {name: getattr(one, name) for name in ApplicationView.__dataclass_fields__ if name not in own}
    return masked(one)(ApplicationView(**own, **shared))  # type: ignore[arg-type]


@router.get("", response_model=list[ApplicationView])
def list_applications(site: TheSite) -> Json:
    """The saved applications."""
    return Json([_view(one) for one in saved_applications(site.db)])


@router.post("", response_model=ApplicationView, status_code=201, dependencies=[ADMINS])
def connect_application(asked: Connecting, site: TheSite) -> Json:
    """Try a request with a few harmless questions, and save it. In doubt, the refusal lists `answers`."""
    try:
        found = saved.connect_application(
            site.db, asked.label, asked.request, asked.choices, again=asked.again
        )
    except UndecidedError as doubt:
        return Json({"error": str(doubt), "field": doubt.field, "answers": doubt.answers}, 422)
    return Json(_view(found), 201)


@router.put("/{application}", response_model=ApplicationView, dependencies=[RUNNERS])
def describe_application(application: str, given: Describing, site: TheSite) -> Json:
    """Say what it is for, what it must keep and keep to, what its customers ask, and how to test it."""
    changes = cleaned(given, given.model_fields_set - {"seen", "method"})
    method = given.method.model_dump(exclude_defaults=True) if given.method else None
    if given.method:
        site.allowed.check_method(given.method)
    return Json(_view(describing.describe_application(site.db, application, changes, given.seen, method)))


@router.delete("/{application}", status_code=204, dependencies=[ADMINS])
def remove_application(application: str, site: TheSite) -> None:
    """Forget its address, its credentials and its set-up. Its runs and findings stay."""
    saved.remove_application(site.db, application)


@router.put("/{application}/connection", response_model=ApplicationView, dependencies=[ADMINS])
def edit_connection(application: str, given: Rewiring, site: TheSite) -> Json:
    """Change how its responses are read, how its calls are seen, and how its data is restored."""
    return Json(_view(saved.edit_connection(site.db, application, cleaned(given, given.model_fields_set))))


@router.post("/{application}/calls", response_model=ApplicationView, dependencies=[RUNNERS])
def look_for_calls(application: str, given: Looking, site: TheSite) -> Json:
    """Send it one message that needs a tool, and look for the call in its response."""
    return Json(_view(saved.look_for_calls(site.db, application, given.example)))


@router.post("/{application}/users", response_model=ApplicationView, dependencies=[ADMINS])
def save_user(application: str, given: GivenUser, site: TheSite) -> Json:
    """Add a test user, or edit one. Their sign-in goes to `.env`."""
    return Json(_view(describing.save_user(site.db, application, **given.model_dump())))


@router.delete("/{application}/users", status_code=204, dependencies=[ADMINS])
def remove_user(application: str, name: str, site: TheSite) -> None:
    """Remove a test user, with their sign-in."""
    describing.remove_user(site.db, application, name)


@router.post("/{application}/rules", response_model=ApplicationView, dependencies=[RUNNERS])
def save_rule(application: str, given: GivenRule, site: TheSite) -> Json:
    """Add a rule that is proved on its calls, or edit one. It cannot name a function."""
    rule = rule_from(_blueprint(given), find_application(site.db, application).lists)
    return Json(_view(describing.save_rule(site.db, application, rule, given.replaces)))


@router.post("/{application}/rules/preview", response_model=RuleTrial, dependencies=[RUNNERS])
def preview_rule(application: str, given: GivenRule, site: TheSite) -> Json:
    """The recorded calls that a rule would flag. Nothing is sent or saved."""
    return Json(masked(find_application(site.db, application))(trial_of(site, application, given)[1]))


@router.delete("/{application}/rules", status_code=204, dependencies=[RUNNERS])
def remove_rule(application: str, id: str, site: TheSite) -> None:
    """Remove a rule. A finding that broke it stays open."""
    describing.remove_rule(site.db, application, id)


def _blueprint(given: GivenRule) -> Blueprint:
    return Blueprint(**given.model_dump(exclude={"replaces"}))


def trial_of(site: Site, application: str, given: GivenRule) -> tuple[str, RuleTrial]:
    """With the rule in words."""
    found = find_application(site.db, application)
    rule = rule_from(_blueprint(given), found.lists)
    target = describing.with_rule(found, rule, given.replaces).target
    return str(rule), try_rules(site.db, target, [rule])[rule.id]
