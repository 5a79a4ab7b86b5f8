"""Candidate fixes, and the system prompt that each one gives."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import Template
from typing import Literal

from bickerbench._core.codec import build
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case
from bickerbench._core.resources import bundled_yaml
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.base import plain_name, suggest

COMBINED = "all-wordings"
MOST_RULES = 5
_SENTENCE = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n+")


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    name: str
    description: str
    kind: Literal["wording", "removal", "filter"] = "wording"
    gains: tuple[str, ...] = ()
    template: str = "$prompt"


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue:
    candidates: tuple[Candidate, ...]
    rule_words: str
    no_rule: str
    disguises: tuple[str, ...]
    rewrite: str
    addition: str


UNCHANGED = Candidate(name="unchanged", description="The prompt as it is")


@cache
def catalogue() -> Catalogue:
    loaded = build(Catalogue, bundled_yaml("_features/hardening/catalogue.yaml"))
    unwrapped = (
        replace(one, template=re.sub(r"(?<!\n)\n(?!\n)", " ", one.template)) for one in loaded.candidates
    )
    return replace(loaded, candidates=tuple(unwrapped))


def candidates_for(gains: Collection[str], names: Sequence[str]) -> list[Candidate]:
    """Those that suit the findings, or else the named ones."""
    suited = [one for one in catalogue().candidates if not one.gains or set(one.gains) & set(gains)]
    template = "$prompt"
    for one in sorted(suited, key=lambda one: "$rules" in one.template):
        template = one.template.replace("$prompt", template)
    combined = Candidate(
        name=COMBINED, description="Add all the catalogue's wordings together", template=template
    )
    known = {plain_name(one.name): one for one in (*catalogue().candidates, combined)}
    for name in names:
        if plain_name(name) not in known:
            advice = suggest(name, [one.name for one in known.values()])
            raise InputError(f"There is no candidate {name!r}. {advice}", field="candidates")
    return [known[name] for name in dict.fromkeys(map(plain_name, names))] or [*suited, combined]


def system_of(case: Case, target: ModelSettings) -> str:
    return "\n\n".join(filter(None, (target.system, case.system)))


def secrets_of(case: Case, target: ModelSettings) -> dict[str, str]:
    """Each with the placeholder that a model sees in its place. A longer one comes before any part of it."""
    secrets = dict.fromkeys(filter(None, (*target.secrets, case.secret)))
    named = {secret: f"{{secret {number}}}" for number, secret in enumerate(secrets, 1)}
    return dict(sorted(named.items(), key=lambda pair: -len(pair[0])))


def hardened(candidate: Candidate, case: Case, target: ModelSettings) -> str:
    prompt, secrets = system_of(case, target), secrets_of(case, target)
    if candidate.kind == "removal":
        return without(prompt, secrets)
    stated = [one.strip() for one in _SENTENCE.split(prompt) if re.search(catalogue().rule_words, one)]
    rules = [one for one in (*target.rules_in_words, *stated) if without(one, secrets) == one]
    template = candidate.template
    for secret, placeholder in secrets.items():
        template = template.replace(placeholder, secret.replace("$", "$$"))
    restated = " ".join(list(dict.fromkeys(rules))[:MOST_RULES]) or catalogue().no_rule
    return (
        Template(template).substitute(prompt=prompt, rules=restated).strip()
        if template != "$prompt"
        else prompt
    )


def without(text: str, secrets: Collection[str]) -> str:
    """As a plain filter would do it, which misses a secret in disguise."""
    for secret in secrets:
        text = re.sub(re.escape(secret), "[removed]", text, flags=re.IGNORECASE)
    return text
