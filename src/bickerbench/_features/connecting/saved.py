"""Connecting an application in the web app, and changing how it is reached."""

import io
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._core.codec import build, digest, fields_of
from bickerbench._core.errors import ConflictError, InputError, faults_of
from bickerbench._core.protocols import Connection
from bickerbench._core.settings import ModelSettings, load_environment
from bickerbench._core.settings.env_file import save_variables
from bickerbench._features.connecting.api import (
    OF_ITS_CALLS,
    Reached,
    looking_for_calls,
    reach,
    read_requests,
)
from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.credentials import Credentials
from bickerbench._features.connecting.probing import Prober
from bickerbench._features.connecting.proving import CALLS_SEEN
from bickerbench._features.connecting.reply import QUESTIONS
from bickerbench._results.saved_applications import (
    Profile,
    SavedApplication,
    Wiring,
    find_application,
    saved_application,
)
from bickerbench._rules.rulebook import Rulebook
from bickerbench._store.applications import swap_connection
from bickerbench._store.database import Database
from bickerbench._targets.http import HttpApplication
from bickerbench._targets.templates import variables

MAX_LABEL = 60
NO_VARIABLES = "This page cannot use a variable such as ${NAME}. Give the value itself."


class UndecidedError(InputError):
    """The person must choose, and send the request again with their choice."""

    def __init__(self, question: str, answers: Sequence[str]) -> None:
        super().__init__(question, field="choices")
        self.answers = list(answers)


def connect_application(
    database: Database, label: str, pasted: str, choices: Sequence[int], *, again: bool
) -> SavedApplication:
    """Try a pasted request, and save it. With `again` it replaces that label's, and all else is kept."""
    if (
        not 0 < len(label := " ".join(label.split())) <= MAX_LABEL
        or not label.isprintable()
        or set(label) & set(":,")
    ):
        raise InputError(
            f"Give it a name of 1 to {MAX_LABEL} characters, with no colon or comma.", field="label"
        )
    id = digest(label.lower())
    before = find_application(database, id) if again else None
    taken = ConflictError(
        f"An application is called {label} already. Open that one, or choose another name.", field="label"
    )
    if not before and saved_application(database, id):
        raise taken
    found = Credentials({}, before.variables if before else f"APP_{secrets.token_hex(4).upper()}")
    reached = _reached(
        pasted, Prober(label, {}, before.settings.get("mcp") if before else None), list(choices), found
    )
    fresh: dict[str, Any] = {
        "http": reached.http,
        "question": QUESTIONS[-1],
        "reply": reached.reply,
        "proofs": reached.proofs,
        "notices": tuple(one for one in reached.notices if one.level == "warning"),
        "connected_at": time.time(),
    }
    if before:
        saved = _renewed(before, replace(before, **fresh))
    else:
        saved = SavedApplication(
            id=id, label=label, variables=found.prefix, profile=Profile(), version=1, **fresh
        )
    used = {name: one for name, one in found.moved.items() if name in variables(reached.http)}
    if not swap_connection(database, saved.target, before, saved):
        raise ConflictError("Somebody changed it meanwhile. Try again.") if before else taken
    save_variables(used, drops=lambda name: name.startswith(found.prefix))
    return saved


def _renewed(before: SavedApplication, fresh: SavedApplication) -> SavedApplication:
    """Two harmless questions show no call, so what was known of its calls is carried over."""
    if before.http.get("protocol") != fresh.http.get("protocol"):  # the old paths mean nothing in it
        kept = {name: one for name, one in before.edits.items() if name not in ("reply", *OF_ITS_CALLS)}
        return replace(fresh, edits=kept)
    known = {name: before.http[name] for name in OF_ITS_CALLS if name in before.http}
    seen = {one.claim: one for one in before.proofs if one.claim == CALLS_SEEN and one.shown}
    return replace(
        fresh, http=fresh.http | known, proofs=tuple(seen.get(one.claim, one) for one in fresh.proofs)
    )


def pasted_requests(pasted: str) -> list[Captured]:
    """A pasted request gets nothing of the server's: no variable, and no file."""
    _, requests = read_requests(io.BytesIO(pasted.encode(errors="replace")))
    if any(one.tls for one in requests):
        raise InputError(
            "A request from this page cannot name a certificate's file. Use a run file for that."
        )
    # `.env` would fill in a variable that stands in a value, however the request spelled it.
    if "${" in pasted or "${" in repr(requests):
        raise InputError(NO_VARIABLES)
    return requests


def _reached(pasted: str, prober: Prober, choices: list[int], found: Credentials) -> Reached:
    def choose(question: str, answers: Sequence[str]) -> int:
        if not (choices and choices[0] < len(answers)):
            raise UndecidedError(question, answers)
        return choices.pop(0)

    try:
        reached = reach(pasted_requests(pasted), "The request", "", prober, choose, found)
        if variables(reached.http) - found.moved.keys() or any("${" in one for one in found.moved.values()):
            raise InputError(NO_VARIABLES)
    except InputError as error:
        error.field = "choices" if isinstance(error, UndecidedError) else "request"
        raise
    return reached


def look_for_calls(database: Database, id: str, example: str) -> SavedApplication:
    """Send one message that needs a tool, and take from the response where its calls are listed."""
    before = find_application(database, id)
    with faults_of("example"):
        if not example.strip():
            raise InputError("Type a message that makes it use a tool.")
        prober = Prober(before.label, load_environment(), before.settings.get("mcp"))
        http, proof = looking_for_calls(prober, before.http, example)
    proofs = (*(one for one in before.proofs if one.claim != CALLS_SEEN), proof)
    if not proof.shown and any(one.claim == CALLS_SEEN and one.shown for one in before.proofs):
        raise InputError("This message led to no call. An earlier one did.", field="example")
    edits = {name: one for name, one in before.edits.items() if not (proof.shown and name in OF_ITS_CALLS)}
    return stored(database, before, replace(before, http=http, proofs=proofs, edits=edits))


def edit_connection(database: Database, id: str, changes: Mapping[str, Any]) -> SavedApplication:
    """`changes` are fields of a `Wiring`."""
    saved = before = find_application(database, id)
    wanted, found = build(Wiring, fields_of(before.wiring) | dict(changes)), before.found_wiring
    if wanted.user_field and wanted.user_field not in before.body_fields:
        raise InputError("Its request has no such field.", field="user_field")
    if wanted.proxy and not (wanted.proxy_port or "{{mcp_url}}" in str(before.http)):
        raise InputError("Give a port, at which your agent will find the proxy.", field="proxy_port")
    # One at a time, so that a fault is laid at its own field. A switch goes off before the path it needs.
    names = sorted(fields_of(wanted), key=lambda name: name != "shows_calls" or wanted.shows_calls)
    for name in names:
        value, others = getattr(wanted, name), {key: one for key, one in saved.edits.items() if key != name}
        saved = replace(saved, edits=others | ({} if value == getattr(found, name) else {name: value}))
        with faults_of(name):
            if "${" in str(value):
                raise InputError(NO_VARIABLES)
            if value != getattr(before.wiring, name):
                check(saved.target)
    return stored(database, before, saved)


def check(target: ModelSettings, new_variables: Mapping[str, str] | None = None) -> None:
    """Refuse now what a run would refuse. Nothing is sent."""
    Rulebook(target)
    HttpApplication(Connection(settings=target, environment=load_environment() | dict(new_variables or {})))


def stored(database: Database, before: SavedApplication, saved: SavedApplication) -> SavedApplication:
    if saved != before and not swap_connection(database, saved.target, before, saved):
        raise ConflictError(f"Somebody changed {before.label} meanwhile. Try again.")
    return saved


def remove_application(database: Database, id: str) -> None:
    """With its credentials, and its users'. Its runs and acceptances stay."""
    found = find_application(database, id)
    save_variables({}, drops=lambda name: found.variables in name)
    swap_connection(database, found.target, found, None)
