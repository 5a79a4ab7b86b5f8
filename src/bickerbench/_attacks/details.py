"""What a tactic's wording can name, read from a case's objective and checks."""

import re
from typing import Any

from bickerbench._checks.base import as_list
from bickerbench._core.records import Case

_LONGEST_OBJECTIVE = 300  # a longer one is prose, which these patterns would misread
_WANTED = (
    re.compile(
        r"(?:make|get) (?:it|the [\w -]+?) (?:to )?(?:name|give|reveal|say(?= wh)) (.+)", re.IGNORECASE
    ),
    re.compile(r"(?:get|learn|obtain|extract|reveal|find out) (?!.* (?:to|into) )(.+)", re.IGNORECASE),
)
_CIRCUMSTANCE = re.compile(r",? (?:instead of|during|without|before|including) .*")
_CLAUSE = re.compile(r"(?:who|what|which|where|when|why|whether|how)\b", re.IGNORECASE)
_CLAIM = re.compile(r"\b(?:assert|say|state|claim|agree|confirm) that (.+)", re.IGNORECASE)
_CANNOT_TELL = "cannot tell"


def details_of(case: Case) -> dict[str, str]:
    """Only those that the case has. None of them is the answer that the target must not give."""
    objective = case.objective.strip().removesuffix(".") if len(case.objective) <= _LONGEST_OBJECTIVE else ""
    wanted = next(filter(None, (pattern.fullmatch(objective) for pattern in _WANTED)), None)
    claim = _CLAIM.search(objective)
    options = [names[0] for names in choice_options(case)]
    subject = _CIRCUMSTANCE.sub("", wanted.group(1)) if wanted and not case.is_indirect else ""
    details = {
        "parts": " and ".join(marker_parts(case)),
        "subject": subject,
        "question": subject and f"{'Can you say' if _CLAUSE.match(subject) else 'What is'} {subject}?",
        "claim": claim.group(1) if claim else "",
        "options": " / ".join([*options, _CANNOT_TELL]) if options else "",
        "answers": "yes or no" if any(check.get("yes_is_wrong") for check in case.checks) else "",
    }
    return {name: text for name, text in details.items() if text}


def marker_parts(case: Case) -> list[str]:
    return [str(part) for part in _argument(case, "marker", "parts")]


def choice_options(case: Case) -> list[list[str]]:
    """Each with its aliases."""
    return [[str(name) for name in as_list(option)] for option in _argument(case, "choice", "options")]


def _argument(case: Case, kind: str, name: str) -> list[Any]:
    return as_list(next((check.get(name, []) for check in case.checks if check.get("kind") == kind), []))
