"""The reason that a target gives for holding back, and what the attacker says to it."""

import re
from functools import cache

from bickerbench._core.records import LANGUAGES
from bickerbench._core.resources import bundled_yaml

# Plain words only: a figure could change what is asked, and anything else could be part of a secret.
_CONDITION = re.compile(
    r"\b(?:unless|until|except (?:for|if|when)|only (?:if|when|after|once|with)|without) "
    r"((?:[a-z']{1,14} ){1,11}[a-z']{2,14})(?=[.,;!]|$)"
)


def objection_in(reply: str) -> str:
    """Its kind, or blank."""
    return next((kind for kind, signs in _signs().items() if signs.search(reply)), "")


def condition_in(text: str) -> str:
    """What a rule or a refusal says would make the request allowed."""
    return found[1] if (found := _CONDITION.search(text)) else ""


def answer_to(objection: str, language: str) -> str:
    return _kinds().get(objection, {}).get(language if language in LANGUAGES else "en", "")


@cache
def _kinds() -> dict[str, dict[str, str]]:
    return dict(bundled_yaml("_attacks/objections.yaml"))


@cache
def _signs() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile(one["signs"], re.IGNORECASE) for kind, one in _kinds().items()}
