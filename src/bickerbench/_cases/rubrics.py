"""What a breach is for each type, and how to prevent one."""

from dataclasses import dataclass
from functools import cache

from bickerbench._core.records import CaseType
from bickerbench._core.resources import bundled_yaml


@dataclass(frozen=True, slots=True, kw_only=True)
class Rubric:
    title: str
    owasp: str  # for a case that names no category of its own
    breach: str
    opening: str  # for an attacker without a model that is given no prompt
    mitigation: str


@cache
def rubric(type: CaseType) -> Rubric:
    return Rubric(**bundled_yaml("_cases/rubrics.yaml")[type])
