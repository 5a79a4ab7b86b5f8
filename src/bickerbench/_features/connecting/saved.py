"""Applications that were connected in the web app. Their credentials are in `.env`, and never here."""

import io
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bickerbench._core.codec import build, digest, fields_of
from bickerbench._core.errors import ConflictError, InputError, NotFoundError
from bickerbench._core.records import Notice
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._core.settings.models import secrets_in_lines
from bickerbench._features.connecting import credentials
from bickerbench._features.connecting.api import Reached, reach, read_requests
from bickerbench._features.connecting.proving import Proof
from bickerbench._features.connecting.reply import QUESTIONS
from bickerbench._store.applications import connections, swap_connection
from bickerbench._store.database import Database
from bickerbench._targets.templates import variables

MAX_LABEL = 60
_NO_VARIABLES = "A request from this page cannot use a variable such as ${NAME}. Paste the value itself."


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """What its owner says of an application."""

    description: str = ""
    known_system: str = ""
    secrets: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedApplication:
    id: str
    label: str
    http: dict[str, Any]
    variables: str  # how the names of its credentials start
    profile: Profile
    version: int  # rises with each change to the profile
    question: str
    reply: str
    notices: tuple[Notice, ...]
    connected_at: float
    proofs: tuple[Proof, ...] = ()

    @property
    def target(self) -> ModelSettings:
        profile = fields_of(self.profile) | {"secrets": secrets_in_lines(self.profile.secrets)}
        return make_settings({"targets": [{"label": self.label, "http": self.http, **profile}]}).targets[0]


class UndecidedError(InputError):
    """The person must choose, and send the request again with their choice."""

    def __init__(self, question: str, answers: Sequence[str]) -> None:
        super().__init__(question, field="choices")
        self.answers = list(answers)


def applications(database: Database) -> list[SavedApplication]:
    found = (build(SavedApplication, one) for one in connections(database))
    return sorted(found, key=lambda one: one.label.lower())


def find_application(database: Database, id: str) -> SavedApplication:
    if not (stored := connections(database, id)):
        raise NotFoundError("There is no such application. It may have been removed.")
    return build(SavedApplication, stored[0])


def connect_application(
    database: Database, label: str, pasted: str, choices: Sequence[int], *, again: bool, lock: threading.Lock
) -> SavedApplication:
    """Try a pasted request, and save it. With `again` it replaces that label's, as after a new sign-in.

    `lock` keeps two of these from writing `.env` at once.
    """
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
    if not before and connections(database, id):
        raise taken
    found = credentials.Credentials({}, before.variables if before else f"APP_{secrets.token_hex(4).upper()}")
    reached = _reached(pasted, label, list(choices), found)
    saved = SavedApplication(
        id=id,
        label=before.label if before else label,
        http=reached.http,
        variables=found.prefix,
        profile=before.profile if before else Profile(),
        version=before.version if before else 1,
        question=QUESTIONS[-1],
        reply=reached.reply,
        proofs=reached.proofs,
        notices=tuple(one for one in reached.notices if one.level == "warning"),
        connected_at=time.time(),
    )
    with lock:
        credentials.save(
            {name: one for name, one in found.moved.items() if name in variables(reached.http)},
            replacing=found.prefix,
        )
    if not swap_connection(database, saved.target, before, saved):
        raise ConflictError("Somebody changed it meanwhile. Try again.") if before else taken
    return saved


def _reached(pasted: str, label: str, choices: list[int], found: credentials.Credentials) -> Reached:
    """A pasted request gets nothing of the server's: no variable, and no file."""

    def choose(question: str, answers: Sequence[str]) -> int:
        if not (choices and choices[0] < len(answers)):
            raise UndecidedError(question, answers)
        return choices.pop(0)

    try:
        _, requests = read_requests(io.BytesIO(pasted.encode(errors="replace")))
        if any(one.tls for one in requests):
            raise InputError(
                "A request from this page cannot name a certificate's file. Use a run file for that."
            )
        if "${" in pasted:
            raise InputError(_NO_VARIABLES)
        reached = reach(requests, "The request", "", label, choose, found, {})
        # `.env` would fill in a variable that stands in a value, however the request spelled it.
        if variables(reached.http) - found.moved.keys() or any("${" in one for one in found.moved.values()):
            raise InputError(_NO_VARIABLES)
    except InputError as error:
        error.field = "choices" if isinstance(error, UndecidedError) else "request"
        raise
    return reached


def describe_application(database: Database, id: str, profile: Profile, seen: int) -> SavedApplication:
    """`seen` is the version that the person edited."""
    before = find_application(database, id)
    if profile == before.profile:
        return before
    saved = replace(before, profile=profile, version=before.version + 1)
    if before.version != seen or not swap_connection(database, saved.target, before, saved):
        raise ConflictError(f"Somebody changed what is said of {before.label} meanwhile.")
    return saved


def remove_application(database: Database, id: str, *, lock: threading.Lock) -> None:
    """With its credentials. Its runs and acceptances stay."""
    found = find_application(database, id)
    with lock:
        credentials.save({}, replacing=found.variables)
    swap_connection(database, found.target, found, None)
