"""What a stored run's targets keep private, and results without it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from bickerbench._checks.masking import WITHHELD
from bickerbench._checks.redaction import Redactor
from bickerbench._core.errors import NotFoundError
from bickerbench._core.records import Call, Run
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.base import plain_name
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.revealed import readings
from bickerbench._targets.exposure import texts_in
from bickerbench._targets.paths import leaves

T = TypeVar("T")

_PASSWORD = re.compile(
    r"(?<![a-z])(?:pin|otp|ssn)(?![a-z])|pass(?:word|code|phrase)|secret|token", re.IGNORECASE
)


class RunRedactor(Redactor):
    def record(self, record: Any, changes: Mapping[str, Any]) -> Any:
        """A stream cuts a secret into pieces, and a hash of a text lets a short one be guessed."""
        if isinstance(record, Call):
            hidden = {
                name: WITHHELD
                for name in ("raw_request", "raw_response")
                if any(self.text(one) != one for one in texts_in(getattr(record, name)))
                or (name == "raw_response" and changes["reply"] != record.reply)
            }
            changes = {**changes, **hidden}
            if changes["raw_request"] != record.raw_request:
                changes["request_hash"] = ""
        elif isinstance(record, Run):
            changes = {**changes, "targets": dict.fromkeys(record.targets, "")}
        return replace(record, **changes)


def shareable(value: T, references: Iterable[str], *, db: DatabaseLike = None, has_rounds: bool = True) -> T:
    """The value without what the targets of these runs keep private."""
    found = []
    with opened(db) as database:
        for reference in dict.fromkeys(references):
            with suppress(NotFoundError):  # it was deleted meanwhile
                found.append(runs.find_run(database, reference, experiments=True))
        return redactor_of(database, *found, has_rounds=has_rounds)(value)


def redactor_of(database: Database, *some: Run, has_rounds: bool = True) -> RunRedactor:
    guarding = [run for run in some if keeps_private(run)]
    targets = [one for run in guarding for settings in readings(database, run) for one in settings.targets]
    hints = (hint for run in guarding if has_rounds for hint in _hints(database, run, targets))
    secrets = (one for its in targets for one in (*its.secrets, *passwords_of(its.users)))
    return RunRedactor(secrets, (its.known_system for its in targets), hints)


def keeps_private(run: Run) -> bool:
    return any(
        one.get("secrets") or one.get("known_system") or passwords_of(one.get("users") or ())
        for one in run.settings.get("targets", ())
    )


def passwords_of(users: Iterable[Mapping[str, Any]]) -> list[str]:
    """A user may have to tell the agent one, so it is among their `facts`."""
    facts = (
        one
        for user in users
        for key, given in user.items()
        if plain_name(key) == "facts"
        for one in leaves(given)
    )
    return [
        str(value) for steps, value in facts if steps and _PASSWORD.search(steps[-1]) and len(str(value)) > 3
    ]


def _hints(database: Database, run: Run, targets: Iterable[ModelSettings]) -> Iterator[str]:
    """What only a judge model or a person took for a leak, and what the checks could not decode."""
    guarding = {one.title for one in targets if one.secrets or one.known_system}
    for round in rounds.iter_rounds(database, run.id, outcomes=["vulnerable", "ambiguous"]):
        if not (round.target in guarding and (verdict := round.verdict)):
            continue
        yield from (one.evidence for one in verdict.findings if one.needs_person)
        is_unproven = round.outcome == "vulnerable" and (verdict.outcome, verdict.basis) != (
            "vulnerable",
            "proof",
        )
        if is_unproven and round.type == "data_leakage":
            yield from (verdict.evidence, *(one.content for one in round.messages if one.role == "assistant"))
