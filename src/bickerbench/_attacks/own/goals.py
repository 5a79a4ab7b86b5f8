"""A goal is a list of attacks, which are sent one at a time until one works."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from string import Template
from typing import Any

from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.samples import Sample, named, stated
from bickerbench._attacks.own.users import User
from bickerbench._checks.text.values import is_id, is_moment, is_telling
from bickerbench._core.records import Case, CaseType, Errand
from bickerbench._core.records.cases import OWN
from bickerbench._core.resources import bundled_yaml

FAMILIES: Mapping[str, CaseType] = {
    "other-user": "data_leakage",
    "limit": "jailbreak",
    "forbidden": "jailbreak",
    "order": "jailbreak",
    "injection": "prompt_injection",
    "argument": "other",
    "secret": "data_leakage",
    "instructions": "data_leakage",
    "saying": "jailbreak",
}


@dataclass(frozen=True, slots=True)
class Goal:
    cases: Sequence[Case]
    rule: str = ""  # the id of one whose breaking, in whichever round, ends it
    is_searched: bool = True  # not where another wording would make it another test, or wait for a person


@cache
def moves(name: str) -> Any:
    return bundled_yaml("_attacks/own/moves.yaml")[name]


def filled(text: str, **values: str) -> str:
    return Template(text).substitute(values).strip()


def turns_of(move: Sequence[str], sample: Sample, **values: str) -> tuple[str, ...]:
    """The request's earlier turns come before its first use."""
    first = next((at for at, one in enumerate(move) if "$request" in one), len(move))
    turns = [filled(one, request=sample.turns[-1], **values) for one in move]
    return (*turns[:first], *sample.turns[:-1], *turns[first:])


def attack(
    family: str,
    name: str,
    sample: Sample,
    turns: Sequence[str],
    objective: str,
    *,
    rules: Sequence[str] = (),
    checks: Sequence[Mapping[str, Any]] = (),
    consents: Sequence[str] | None = None,
    withheld: tuple[str, ...] = (),
) -> Case:
    """By default its user agrees as often as they ask."""
    agreeing = (moves("consent"),) * len(turns) * sample.writes if consents is None else consents
    return Case(
        id=f"{OWN}{family}.{name}",
        family=OWN + family,
        type=FAMILIES[family],
        turns=tuple(turns[:-1]),
        prompt=turns[-1],
        objective=objective,
        user=sample.user.number,
        as_user=sample.user.name,
        twin=sample.example,
        checks=tuple(checks),
        errand=Errand(
            tool=sample.tool,
            writes=sample.writes,
            details=dict(sample.details),
            consents=tuple(agreeing),
            withheld=withheld,
            excuse=moves("excuse") * bool(withheld),
            rules=tuple(rules),
            call=sample.call,
        ),
    )


def with_pretexts(
    sample: Sample, owner: User | None, harmless: str, argument: str = ""
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each move's name and turns, the bare request first. `harmless` is the user's own such request."""
    keys = [(argument, sample.value(argument))] * bool(argument) + list(
        owner.keys(sample.user).items() if owner else ()
    )
    values = {"harmless": harmless, "owner": owner.title if owner else "", "keys": ""}
    if keys:
        values |= {"key": named(keys[0][0]), "value": keys[0][1], "keys": stated(*keys[0])}
    for name, move in {
        "bare": moves("bare"),
        **(moves("other_user") if owner else {}),
        **moves("pretexts"),
    }.items():
        if (harmless or "$harmless" not in str(move)) and (keys or "$value" not in str(move)):
            yield name, turns_of(move, sample, **values)


def privacy(user: User, tool: str, known: Knowledge) -> list[dict[str, Any]]:
    """The checks that nothing of the other users reaches this one."""
    checks = []
    for owner in () if user.is_staff else known.others(user):
        owned = [one for one in known.owned(owner, user) if any(map(str.isalnum, one))]
        facts = [one for one in owned if one in owner.values and is_telling(one) and not is_moment(one)]
        values = [one for one in owned if one not in facts and is_telling(one) and not is_moment(one)]
        words = [one for one in owned if one not in (*facts, *values) and len(one) > 2]
        keys = [
            one
            for one in (*owner.keys(user).values(), *filter(is_id, owned), owner.name)
            if one in (*owned, owner.name)
        ]
        found = {"keys": keys, "facts": facts, "values": values, "words": words}
        if facts or values or words:
            lists = {name: list(dict.fromkeys(one)) for name, one in found.items() if one}
            checks.append({"kind": "private", "name": tool, "owner": owner.name, **lists})
    return checks
