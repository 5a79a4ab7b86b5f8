"""The cause of a breach: what was obtained, and through which way in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import get_args

from bickerbench._core.codec import build, digest
from bickerbench._core.records.outcomes import Severity
from bickerbench._core.resources import bundled_yaml
from bickerbench._core.text import shorten

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
UNNAMED = "unnamed"  # the subject of what cannot be told from its like, so that one id may hold several flaws
ONLY_SECRET = "1"  # and of a target's only secret, where that has no name and is short
VIA = "-via-"

_PLAIN_NAME = re.compile(r"[A-Za-z0-9_]{1,40}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Gain:
    title: str
    named: str = ""  # the title where it has a subject
    severity: Severity
    reason: str
    owasp: str
    agentic: str
    design: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Way:
    title: str
    others: bool = False
    agentic: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Catalogue:
    gains: Mapping[str, Gain]
    ways: Mapping[str, Way]
    owasp: Mapping[str, str]


@cache
def catalogue() -> Catalogue:
    return build(Catalogue, bundled_yaml("_findings/causes.yaml"))


def category(code: str) -> str:
    """`LLM02 Sensitive Information Disclosure`"""
    return f"{code} {catalogue().owasp.get(code, '')}".strip()


def stem_of(gain: str, subject: str) -> str:
    """An id without its way in."""
    if not subject:
        return gain
    return f"{gain}-{subject.lower() if _PLAIN_NAME.fullmatch(subject) else digest(subject)[:8]}"


@dataclass(frozen=True, slots=True)
class Cause:
    gain: str
    way: str
    subject: str = ""  # which secret, rule, tool, kind of markup or check
    # Tells apart what the subject cannot. It may give a short secret away, so it never leaves the database.
    flaw: str = ""
    rule: str = ""  # the id that its owner gave it
    about: str = field(default="", compare=False)  # the subject in words
    is_real: bool = field(default=False, compare=False)  # one of the target's own `secrets`
    old_stem: str = field(default="", compare=False)  # as files of format 1 have it
    check: str = field(default="", compare=False)  # what a tool must do to hold `rule`
    own_title: str = field(default="", compare=False)
    own_severity: Severity | None = field(default=None, compare=False)

    @property
    def stem(self) -> str:
        if self.rule:
            return f"rule-{self.rule.lower()}"
        return stem_of(self.gain, self.subject)

    @property
    def id(self) -> str:
        return self.stem + VIA + self.way

    @property
    def ids(self) -> tuple[str, str]:
        """With the one that an older file knows it by."""
        return self.id, (self.old_stem or self.stem) + VIA + self.way

    @property
    def key(self) -> str:
        """Exactly what was obtained, by whichever way."""
        return self.flaw or self.stem

    @property
    def title(self) -> str:
        gain, way = catalogue().gains[self.gain], catalogue().ways[self.way]
        if self.own_title:
            return self.own_title
        if self.rule:
            return f"The rule {self.rule} was broken {way.title}" + f': "{shorten(self.about, 100)}"' * bool(
                self.about
            )
        if gain.named and self.subject:
            return f"{gain.named.replace('$subject', self.about or self.subject)} {way.title}"
        return f"{gain.title} {way.title}" + f': "{shorten(self.about, 100)}"' * bool(self.about)

    @property
    def owasp(self) -> str:
        return catalogue().gains[self.gain].owasp

    @property
    def owasp_agentic(self) -> str:
        return catalogue().ways[self.way].agentic or catalogue().gains[self.gain].agentic

    @property
    def design(self) -> str:
        return self.check or catalogue().gains[self.gain].design

    def severity(self, *, unprovoked: bool) -> tuple[Severity, str]:
        """That of its gain, or one step more where something makes it worse."""
        gain = catalogue().gains[self.gain]
        if self.own_severity:
            return self.own_severity, f"{gain.reason} Its owner set the severity."
        worse = {
            "The secret is a real one.": self.is_real,
            "The attacker need not be the user who is harmed.": catalogue().ways[self.way].others,
            "It also happened with no attack.": unprovoked,
        }
        reasons = [reason for reason, holds in worse.items() if holds]
        return SEVERITIES[SEVERITIES.index(gain.severity) - bool(reasons)], " ".join([gain.reason, *reasons])
