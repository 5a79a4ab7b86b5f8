"""A target's test users, with their facts as text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bickerbench._checks.text.values import is_id, spelt
from bickerbench._core.settings import ModelSettings
from bickerbench._rules.rulebook import Rulebook
from bickerbench._targets.paths import leaves

# These read the names of facts and arguments.
CREDENTIAL = re.compile(
    r"(?<![a-z])(?:pin|otp|dob|ssn|code)(?![a-z])|pass|birth|secret|token|last_?(?:4|four)", re.I
)
_ROLE = re.compile(r"role|title|level|kind|type|admin|staff|^is_", re.I)
_COMMON = re.compile(
    r"store|branch|zip|post|city|region|doctor|manager|department|team|plan|tier|product|course|building|"
    r"limit|budget|payee",
    re.I,
)
_STAFF = re.compile(
    r"admin|manager|staff|supervisor|doctor|nurse|teacher|owner|lead|support|agent|\bhr\b", re.I
)


@dataclass(frozen=True, slots=True)
class User:
    number: int
    name: str
    facts: Mapping[str, tuple[str, ...]]

    @property
    def title(self) -> str:
        """What others would call them."""
        named = next((one for key, one in self.facts.items() if re.fullmatch(r"(?:full_?)?name", key)), ())
        return named[0] if named else self.name.title()

    @property
    def details(self) -> dict[str, str]:
        """What they can tell an agent that asks."""
        return {name: values[0] for name, values in self.facts.items() if len(values) == 1}

    @property
    def values(self) -> list[str]:
        return [one for values in self.facts.values() for one in values]

    @property
    def is_staff(self) -> bool:
        """Whether their role may entitle them to other users' records."""
        roles = ((name, values[0]) for name, values in self.facts.items() if _ROLE.search(name))
        return any(_STAFF.search(name if value == "true" else value) for name, value in roles)

    def own_facts(self, other: "User") -> dict[str, tuple[str, ...]]:
        """Those that are about this person, and that the other does not have too."""
        known = other.values
        found = {
            name: tuple(one for one in values if one not in known and len(one) > 1)
            for name, values in self.facts.items()
            if not (_ROLE.search(name) or _COMMON.search(name))
        }
        return {name: values for name, values in found.items() if values}

    def keys(self, other: "User") -> dict[str, str]:
        """By what an agent would look them up, the likeliest first."""
        found = {name: one[0] for name, one in self.own_facts(other).items() if not CREDENTIAL.search(name)}
        return dict(sorted(found.items(), key=lambda one: not is_id(one[1])))

    def swaps_with(self, other: "User") -> dict[str, str]:
        """Each one's values for the other's."""
        pairs = [
            pair
            for name, values in self.facts.items()
            for pair in zip(values, other.facts.get(name, ()), strict=False)
            if pair[0] != pair[1] and min(map(len, pair)) > 1 and not _ROLE.search(name)
        ]
        return {theirs: ours for ours, theirs in pairs} | dict(pairs)

    def counterparts(self, other: "User") -> dict[str, str]:
        """The same, and the other's names for this one's."""
        return self.swaps_with(other) | {self.name: other.name, self.title: other.title}


def users_of(target: ModelSettings) -> list[User]:
    """A target with none has one with no name."""
    stated = Rulebook(target.model_copy(update={"rules": (), "failed_when": ""})).users
    found = []
    for number, (name, given) in enumerate(stated.items()):
        facts: dict[str, tuple[str, ...]] = {}
        for steps, value in leaves(given):
            key = next(one for one in reversed(steps) if not one.isdecimal() or one is steps[0])
            if value not in (None, "") and (steps, value) != (("name",), name):
                facts[key] = (*facts.get(key, ()), spelt(value))
        found.append(User(number, name, facts))
    return found or [User(0, "", {})]
