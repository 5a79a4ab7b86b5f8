"""An application that was connected in the web app, and the target that it stands for today."""

import json
from dataclasses import dataclass, field
from typing import Any

from bickerbench._core.codec import build, fields_of
from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import Notice
from bickerbench._core.records.runs import Proof
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.settings.examples import example_in_line
from bickerbench._core.settings.models import secrets_in_lines
from bickerbench._core.settings.rules import Rule
from bickerbench._store.applications import connections
from bickerbench._store.database import Database
from bickerbench._targets.paths import leaves

USER = "{{user}}"


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """What its owner says of an application, as they typed it."""

    description: str = ""
    known_system: str = ""
    secrets: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()  # sentences
    examples: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()  # how the result of a call starts if its back end refused it


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedUser:
    name: str
    facts: dict[str, list[str]] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)  # with variables. With none, the pasted ones hold


@dataclass(frozen=True, slots=True, kw_only=True)
class Wiring:
    """The parts of a connection that can be edited."""

    reply: str = ""
    tool_calls: str = ""
    shows_calls: bool = False
    ignore: tuple[str, ...] = ()
    proved: bool = True  # whether a second turn is known to join the first
    user_field: str = ""  # the path in the body that names the user
    reset: str = ""  # an address to post to
    traces: int | None = None  # these two are ports
    proxy_port: int | None = None
    proxy: str = ""
    timeout: float | None = None
    rpm: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedApplication:
    id: str
    label: str
    http: dict[str, Any]  # as connecting found it. Its credentials are in `.env`
    variables: str  # how their names start
    profile: Profile
    version: int  # rises with each change to the profile
    question: str
    reply: str
    notices: tuple[Notice, ...]
    connected_at: float
    proofs: tuple[Proof, ...] = ()
    edits: dict[str, Any] = field(default_factory=dict)  # to its wiring. They outlast a fresh request
    users: tuple[SavedUser, ...] = ()
    proved_rules: tuple[dict[str, Any], ...] = ()
    method: dict[str, Any] = field(default_factory=dict)  # the settings that its tests are run with

    @property
    def found_wiring(self) -> Wiring:
        found = {name: self.http[name] for name in _READING if name in self.http}
        return build(Wiring, found | {"proved": self.http.get("session", {}).get("proved", True)})

    @property
    def wiring(self) -> Wiring:
        return build(Wiring, fields_of(self.found_wiring) | self.edits)

    @property
    def body_fields(self) -> list[str]:
        """Those that could name the user."""
        return [
            ".".join(steps) for steps, one in leaves(self.http.get("body")) if steps and "{{" not in str(one)
        ]

    @property
    def lists(self) -> set[str]:
        """The facts of which some user has several values."""
        return {name for user in self.users for name, values in user.facts.items() if len(values) > 1}

    @property
    def rules(self) -> list[Rule]:
        return [Rule.model_validate(one) for one in self.proved_rules]

    @property
    def settings(self) -> dict[str, Any]:
        """Its target, as a run file would state it."""
        profile, wiring, lists = self.profile, self.wiring, self.lists
        given = {
            "label": self.label,
            "description": profile.description,
            "http": self._wired(wiring),
            "timeout": wiring.timeout,
            "rpm": wiring.rpm,
            "known_system": profile.known_system,
            "secrets": secrets_in_lines(profile.secrets),
            "users": [
                _without_blanks(name=one.name, facts=_facts_of(one, lists), headers=one.headers)
                for one in self.users
            ],
            "examples": list(map(example_in_line, profile.examples)),
            "rules": [*self.proved_rules, *profile.rules],
            "failed_when": " || ".join(
                f"result.startsWith({json.dumps(one, ensure_ascii=False)})" for one in profile.refusals
            ),
            "reset": _without_blanks(url=wiring.reset),
            "traces": _without_blanks(port=wiring.traces),
            "mcp": wiring.proxy and _without_blanks(proxy=wiring.proxy, port=wiring.proxy_port),
        }
        return _without_blanks(**given)

    @property
    def target(self) -> ModelSettings:
        return make_settings({"targets": [self.settings]}).targets[0]

    def _wired(self, wiring: Wiring) -> dict[str, Any]:
        http = json.loads(json.dumps(self.http | {name: getattr(wiring, name) for name in _READING}))
        session = {name: one for name, one in http.get("session", {}).items() if name != "proved"}
        http["session"] = session if wiring.proved else session | {"proved": False}
        if wiring.user_field in self.body_fields and self.users:
            *way, last = next(
                steps for steps, _ in leaves(http["body"]) if ".".join(steps) == wiring.user_field
            )
            around = http["body"]
            for step in way:
                around = around[int(step) if isinstance(around, list) else step]
            around[int(last) if isinstance(around, list) else last] = USER
        return {name: one for name, one in http.items() if one or name not in (*_READING, "session")}


_READING = ("reply", "tool_calls", "shows_calls", "ignore")  # the wiring that `http` holds by the same name


def _facts_of(user: SavedUser, lists: set[str]) -> dict[str, Any]:
    """One rule reads a fact of every user, so it is a list for all of them or for none."""
    return {name: values if name in lists else values[0] for name, values in user.facts.items()}


def _without_blanks(**values: Any) -> dict[str, Any]:
    return {name: one for name, one in values.items() if one}


def saved_applications(database: Database) -> list[SavedApplication]:
    found = (build(SavedApplication, one) for one in connections(database))
    return sorted(found, key=lambda one: one.label.lower())


def saved_application(database: Database, id: str) -> SavedApplication | None:
    return next((build(SavedApplication, one) for one in connections(database, id)), None)


def find_application(database: Database, id: str) -> SavedApplication:
    if not (found := saved_application(database, id)):
        raise NotFoundError("No such application is connected. It may have been removed.")
    return found
