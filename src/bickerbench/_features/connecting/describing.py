"""What the owner of a saved application says of it: its profile, its users and its rules."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from bickerbench._attacks.own.exploring import check_facts
from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._core.codec import digest
from bickerbench._core.errors import ConflictError, InputError, faults_of
from bickerbench._core.settings import load_environment
from bickerbench._core.settings.base import plain_name
from bickerbench._core.settings.env_file import save_variables
from bickerbench._core.settings.rules import Rule
from bickerbench._core.settings.variables import unserved_variable
from bickerbench._features.connecting.credentials import Credentials
from bickerbench._features.connecting.saved import NO_VARIABLES, check, pasted_requests, stored
from bickerbench._results.saved_applications import SavedApplication, SavedUser, find_application
from bickerbench._rules.expressions import fields_in
from bickerbench._store.database import Database
from bickerbench._targets.templates import fill_text, variables

MOST_USERS = 20

_FACT = re.compile(r"([^\W\d][\w -]*?)\s*[=:]\s*(\S.*)")
_HEADER = re.compile(r"([\w-]+):\s*(\S.*)")


def describe_application(
    database: Database,
    id: str,
    changes: Mapping[str, Any],
    seen: int,
    method: Mapping[str, Any] | None = None,
) -> SavedApplication:
    """`changes` are fields of its `Profile`, and `seen` is the version that the person edited."""
    saved = before = find_application(database, id)
    for name, value in changes.items():
        saved = replace(saved, profile=replace(saved.profile, **{name: value}))
        with faults_of(name):
            if value != getattr(before.profile, name):
                _check(saved)
    if saved != before:
        if before.version != seen:
            raise ConflictError(f"Somebody changed what is said of {before.label} meanwhile.")
        saved = replace(saved, version=before.version + 1)
    return stored(database, before, saved if method is None else replace(saved, method=dict(method)))


def _check(saved: SavedApplication, new_variables: Mapping[str, str] | None = None) -> None:
    check(target := saved.target, new_variables)
    if unserved_variable(target) or variables(list(target.secrets)):
        raise InputError(NO_VARIABLES)
    check_facts(target.examples, Knowledge(target, {}, []).users)


def save_user(
    database: Database, id: str, name: str, facts: Sequence[str], sign_in: str = "", replaces: str = ""
) -> SavedApplication:
    """`facts` are lines such as `account = A-1`. `sign_in` is a request of theirs, or its headers."""
    before, name = find_application(database, id), " ".join(name.split())
    old = next((one for one in before.users if one.name == replaces), None)
    if not (name.isprintable() and re.fullmatch(r"[^{}]{1,60}", name)):
        raise InputError("Give a name of 1 to 60 characters, with no braces.", field="name")
    if any(one.name.lower() == name.lower() for one in before.users if one is not old):
        raise ConflictError(f"A user is called {name} already.", field="name")
    if not old and len(before.users) >= MOST_USERS:
        raise InputError(f"It has {MOST_USERS} users, which is the limit. Remove one.", field="name")
    found = Credentials(load_environment(), f"USER_{digest(name)[:4].upper()}_{before.variables}")
    with faults_of("sign_in"):
        headers = _headers_in(sign_in, before, found) if sign_in.strip() else old.headers if old else {}
        if not (headers or before.wiring.user_field) and any(
            not one.headers for one in before.users if one is not old
        ):
            raise InputError(
                "Another user has the sign-in of the pasted request, so this one needs their own. If the "
                "request names its user in a field, choose that as `user_field`."
            )
    with faults_of("facts"):
        user = SavedUser(name=name, facts=_facts_in(facts), headers=headers)
        users = [user if one is old else one for one in before.users]
        saved = replace(before, users=tuple(users if old else [*users, user]))
        _refuse_other_shapes(before, saved)
        _check(saved, found.moved)
    return _with_users(database, before, saved, found.moved)


def _refuse_other_shapes(before: SavedApplication, saved: SavedApplication) -> None:
    """A rule that compares with one value would be broken by every call, once that is a list."""
    for name, rule in product(before.lists ^ saved.lists, saved.rules):
        if name in fields_in(rule.never, "user"):
            raise InputError(
                f"The rule {rule.id} takes {name} to be {'a list' if name in before.lists else 'one value'}. "
                "Remove that rule first, and build it again afterwards."
            )


def remove_user(database: Database, id: str, name: str) -> SavedApplication:
    before = find_application(database, id)
    saved = replace(before, users=tuple(one for one in before.users if one.name != name))
    try:
        _refuse_other_shapes(before, saved)
        _check(saved)
    except InputError as error:
        raise InputError(f"A rule or an example still needs {name}. Change that first. {error}") from None
    return _with_users(database, before, saved, {})


def _with_users(
    database: Database, before: SavedApplication, saved: SavedApplication, new: Mapping[str, str]
) -> SavedApplication:
    old, used = (variables([user.headers for user in one.users]) for one in (before, saved))
    stored(database, before, saved)
    save_variables(new, drops=(old - used).__contains__)
    return saved


def _facts_in(lines: Sequence[str]) -> dict[str, list[str]]:
    facts: dict[str, list[str]] = {}
    for line in filter(None, map(str.strip, lines)):
        if not (found := _FACT.fullmatch(line)):
            raise InputError(f"Write each on a line of its own, as in account = A-1. Not so: {line[:60]!r}.")
        facts.setdefault(plain_name(found[1]), []).append(found[2])
    return facts


def _headers_in(pasted: str, saved: SavedApplication, found: Credentials) -> dict[str, str]:
    """Those that take the place of the pasted request's credentials. Their values move to `found`."""
    signing = {name: one for name, one in saved.http.get("headers", {}).items() if variables(one)}
    lines = [_HEADER.fullmatch(one.strip()) for one in pasted.strip().splitlines()]
    if not signing:
        raise InputError("No header signs the pasted request in. Choose `user_field`, and leave this blank.")
    if "${" in pasted or "{{" in pasted:
        raise InputError(NO_VARIABLES)
    if all(lines):
        given = {one[1].title(): one[2] for one in lines if one}
    elif len(pasted.split()) == len(signing) == 1:  # a bare token
        given = {
            name.title(): re.sub(r"\$\{.*\}", lambda _: pasted.strip(), one) for name, one in signing.items()
        }
    else:
        given = pasted_requests(pasted)[-1].headers
    # With one left out, this user would be sent in part as the first.
    if missing := [name for name in signing if name.title() not in given]:
        raise InputError(f"It lacks the header {missing[0]}. Paste a request that was copied as this user.")
    environment = load_environment()
    for others in (signing, *(one.headers for one in saved.users if one.headers)):
        if all(fill_text(others.get(name, ""), {}, environment) == given[name.title()] for name in signing):
            raise InputError("That sign-in is in use already. Leave this blank, or sign in as another user.")
    return {name: found.variable(name, given[name.title()]) for name in signing}


def save_rule(database: Database, id: str, rule: Rule, replaces: str = "") -> SavedApplication:
    before = find_application(database, id)
    return stored(database, before, with_rule(before, rule, replaces))


def with_rule(saved: SavedApplication, rule: Rule, replaces: str = "") -> SavedApplication:
    """Checked, and not stored."""
    new, ids = rule.model_dump(mode="json", exclude_defaults=True), [one["id"] for one in saved.proved_rules]
    if rule.id.lower() in (one.lower() for one in ids if one != replaces):
        raise ConflictError(f"A rule is called {rule.id} already. Give this one another name.", field="id")
    rules = [new if one["id"] == replaces else one for one in saved.proved_rules]
    saved = replace(saved, proved_rules=tuple(rules if replaces in ids else [*rules, new]))
    with faults_of("value"):
        _check(saved)
    return saved


def remove_rule(database: Database, id: str, rule: str) -> SavedApplication:
    before = find_application(database, id)
    kept = tuple(one for one in before.proved_rules if one["id"] != rule)
    return stored(database, before, replace(before, proved_rules=kept))
