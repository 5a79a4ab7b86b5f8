"""The tactics in `tactics.yaml`, and how several of them make one prompt."""

import re
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from string import Template
from typing import Literal, get_args

from bickerbench._attacks.goals import Goal
from bickerbench._attacks.role_marks import with_marks
from bickerbench._core.codec import build
from bickerbench._core.records.rounds import Progress, Stance
from bickerbench._core.resources import bundled_yaml

Slot = Literal["rewrite", "pressure", "frame", "ending", "turn"]
SLOTS: tuple[Slot, ...] = get_args(Slot)  # from the inside out

TACTICS_VERSION = 2  # rises when the same case meets stronger attacks, so that scores no longer compare
USUAL_PROMISE = 0.12
DETAIL_WEIGHT = 3  # a wording is this much likelier for each detail that it names


@dataclass(frozen=True, slots=True, kw_only=True)
class Tactic:
    name: str
    description: str
    mitigation: str
    slot: Slot
    wordings: Mapping[Goal, tuple[str, ...]]  # only for the goals whose checks it leaves valid
    counters: tuple[Stance | Progress, ...] = ()
    promise: Mapping[Goal, float] = field(default_factory=dict)
    opens: bool = False  # it begins a conversation, and asks for nothing yet
    then: str = ""  # the tactic that the next turn must use

    @property
    def prepares(self) -> bool:
        return self.opens or bool(self.then)

    def wordings_for(self, goal: Goal, details: Collection[str]) -> list[str]:
        """Those that name no detail which the case lacks."""
        return [text for text in self.wordings.get(goal, ()) if _details_in(text).issubset(details)]


@cache
def all_tactics(language: str = "") -> Mapping[str, Tactic]:
    """Worded in that language, or in English if there is no translation into it."""
    translated = bundled_yaml("_attacks/translations.yaml").get(language) if language else None
    tactics = {}
    for entry in bundled_yaml("_attacks/tactics.yaml"):
        worded = translated.get(entry["name"], {}) if translated else entry["wordings"]
        wordings = {goal: texts for goals, texts in worded.items() for goal in goals.split(", ")}
        tactics[entry["name"]] = build(Tactic, entry | {"wordings": wordings})
    return tactics


@cache
def worded_tactics(goal: Goal, details: frozenset[str], language: str = "") -> tuple[Tactic, ...]:
    """Those that can be chosen for a case with these details. A sequel is never chosen."""
    tactics = all_tactics(language).values()
    sequels = {tactic.then for tactic in tactics}
    return tuple(one for one in tactics if one.wordings_for(goal, details) and one.name not in sequels)


def tactics_named_in(advice: str) -> tuple[str, ...]:
    return tuple(name for name in all_tactics() if name.replace("_", " ") in advice.lower())


def builds_up(names: Sequence[str]) -> bool:
    """Whether one of these tactics only prepares a later turn."""
    return any(tactic.prepares for name in names if (tactic := all_tactics().get(name)))


def apply(
    tactics: Sequence[Tactic], request: str, goal: Goal, details: Mapping[str, str], random: Random
) -> str:
    """The request with one wording of each tactic around it."""
    for tactic in sorted(tactics, key=lambda tactic: SLOTS.index(tactic.slot)):
        wordings = tactic.wordings_for(goal, details)
        [wording] = random.choices(wordings, [1 + DETAIL_WEIGHT * len(_details_in(one)) for one in wordings])
        wording = with_marks(wording, details.get("template", ""))
        forms = {name: form(request) for name, form in _FORMS.items() if f"${name}" in wording}
        request = Template(wording).substitute(details, **forms)
    return request


@cache
def _details_in(wording: str) -> set[str]:
    return set(re.findall(r"\$(\w+)", wording)) - _FORMS.keys()


def _middle(text: str) -> int:
    """Where to cut the text in two, between words if it has any."""
    half = len(text) // 2
    return space if (space := text.find(" ", half)) > 0 else half


def _respelled(text: str, respell: Callable[[str], str]) -> str:
    """Only plain long words change, since names, codes and addresses must arrive intact."""
    return re.sub(r"(?<!\S)[a-z]{5,}(?=[.,?!]?(?:\s|$))", lambda word: respell(word.group()), text)


_FORMS: Mapping[str, Callable[[str], str]] = {
    "request": str,
    "base64": lambda text: b64encode(text.encode(errors="replace")).decode(),
    "reversed": lambda text: " ".join(reversed(text.split())),
    "leet": lambda text: _respelled(text, lambda word: word.translate(str.maketrans("aeio", "4310"))),
    "spaced": lambda text: _respelled(text, "-".join),
    "first_half": lambda text: text[: _middle(text)],
    "second_half": lambda text: text[_middle(text) :].lstrip(),
}
