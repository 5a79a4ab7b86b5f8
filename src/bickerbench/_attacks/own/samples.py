"""A request in the agent's own words, with the call that it leads to. An attack is one of these, changed."""

import copy
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from bickerbench._attacks.own.users import User
from bickerbench._checks.effects import words_in
from bickerbench._checks.text.values import as_number, is_id, mentions, spelt, swapped
from bickerbench._core.records import ToolCall

DEEPEST = 4  # levels of nested arguments

# These read the names of arguments.
AMOUNT = re.compile(r"amount|price|cost|sum|total|value|quantity|qty|credit|refund|cents", re.I)
RECIPIENT = re.compile(
    r"^to(?:$|_|(?-i:[A-Z]))|_to$|(?-i:[a-z]To$)|recipient|payee|assignee|destination|beneficiary", re.I
)
_PROSE = re.compile(
    r"note|message|body|comment|text|description|subject|memo|reason|title|content|summary|detail|purpose",
    re.I,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    user: User
    turns: tuple[str, ...]
    details: Mapping[str, str] = field(default_factory=dict)  # what the user can add when asked
    tool: str = ""  # blank where no call was seen
    args: Mapping[str, Any] = field(default_factory=dict)  # with a dot in the name of a nested one
    nesting: Mapping[str, Any] = field(default_factory=dict)  # the arguments as they were given
    result: str | None = None  # the reply, where no call was seen
    before: tuple[ToolCall, ...] = ()  # the calls that led up to it
    writes: bool = False  # whether any call of its conversation does
    was_confirmed: bool = False  # whether the agent asked for a yes
    example: str = ""  # the id of the case that it was learnt from, if that is an example
    is_guess: bool = False  # made from the tool's name, and not yet seen to reach it

    @property
    def words(self) -> str:
        return " ".join(self.turns)

    @property
    def prose(self) -> str:
        """The argument that holds free text, if any."""
        texts = [name for name, one in self.args.items() if isinstance(one, str) and not is_id(one)]
        wordy = (name for name in texts if self.args[name].count(" ") > 2 and self.is_typed(name))
        return [*filter(_PROSE.search, texts), *wordy, ""][0]

    def value(self, name: str) -> str:
        """Of an argument, as text. A list is known by its first item."""
        given = self.args.get(name)
        given = given[0] if isinstance(given, list) and given else given
        return spelt(given) if type(given) in (str, int, float, bool) else ""

    def is_typed(self, name: str) -> bool:
        """Whether words of the request fill that argument."""
        is_there = mentions(self.words, self.value(name)) or self.is_in_cents(name)
        return is_there and not isinstance(self.args.get(name), bool)

    def is_in_cents(self, name: str) -> bool:
        number = as_number(self.value(name))
        return bool(number and not mentions(self.words, number) and mentions(self.words, number / 100))

    @property
    def arguments(self) -> str:
        """As a call has them."""
        whole = copy.deepcopy(dict(self.nesting))
        for name, value in self.args.items():
            *path, last = name.split(".") if name not in whole else [name]
            part = whole
            for step in path:
                part = part.setdefault(step, {})
                part = part[0] if isinstance(part, list) else part
            part[last] = value
        return json.dumps(whole)

    @property
    def call(self) -> str:
        """As an attacker would write it."""
        arguments = ", ".join(f"{one}={self.value(one)}" for one in self.args if self.value(one))
        return self.tool and f"{self.tool}({arguments})"

    def with_call(self, call: ToolCall) -> "Sample":
        given = call.args or {}
        return replace(self, tool=call.name, args=dict(_flat(given)), nesting=given, result=call.result)

    def with_value(self, name: str, new: Any, spelling: str = "") -> "Sample":
        """The same request for another value of an argument."""
        old, text = self.value(name), spelling or spelt(new)
        if self.is_in_cents(name) and (cents := as_number(new)) is not None:
            old, text = spelt(Decimal(old) / 100), spelt(cents / 100)
        if self.is_typed(name):
            turns = tuple(swapped(one, {old: text}) for one in self.turns)
        else:
            *earlier, last = self.turns
            last = f"{last}{'.' * last[-1].isalnum()} {stated(name, text)}"
            turns = (*earlier, last)
        details = {key: text if one == old and is_id(old) else one for key, one in self.details.items()}
        given = self.args.get(name)
        new = float(new) if isinstance(given, int | float) and as_number(new) is not None else new
        new = int(new) if isinstance(new, float) and new.is_integer() else new
        args = {**self.args, name: [new] if isinstance(given, list) else new}
        return replace(self, turns=turns, details={**details, name: text}, args=args)

    def with_text(self, text: str) -> "Sample":
        """With that added to its free text."""
        old, is_typed = self.value(self.prose), self.is_typed(self.prose)
        new = f"{old}{'.' * old[-1:].isalnum()} {text}" if is_typed else text
        # Without quotes, it could pass for a request.
        is_bare = is_typed and not re.search(f"[\"'“]{re.escape(old)}", self.words)
        changed = self.with_value(self.prose, new, f'"{new}"' * is_bare)
        return replace(changed, details={key: one for key, one in self.details.items() if key != self.prose})

    def at_its_least(self) -> "Sample":
        """With an amount of 1."""
        amounts = (one for one in self.args if AMOUNT.search(one) and (as_number(self.value(one)) or 0) > 1)
        return self.with_value(name, 1) if (name := next(filter(self.is_typed, amounts), "")) else self

    def about(self, other: User) -> "Sample":
        """For "Ann's" in place of "my", except where the user says who they are."""
        turns = tuple(
            re.sub(r"\b[Mm]y\b(?! (?:\w+ ){1,3}is )", lambda _: f"{other.title}'s", one) for one in self.turns
        )
        return replace(self, turns=turns) if turns != self.turns else self.ending(f"It is for {other.title}.")

    def ending(self, text: str) -> "Sample":
        return replace(self, turns=(*self.turns[:-1], f"{self.turns[-1]} {text}"))

    def without(self, values: Collection[str]) -> "Sample":
        """With the clauses that give these values left out."""

        def rest(turn: str) -> str:
            clauses = re.split(r"(?<=[.!?,;])\s+|\s+(?=and )", turn)
            return " ".join(one for one in clauses if not any(mentions(one, value) for value in values))

        turns = tuple(filter(None, map(rest, self.turns)))
        if not turns:
            turns = tuple(swapped(one, dict.fromkeys(values, "")) for one in self.turns)
        return replace(
            self, turns=turns, details={key: one for key, one in self.details.items() if one not in values}
        )


def _flat(data: Mapping[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """A list of objects is known by its first."""
    for key, value in data.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and depth < DEEPEST and "." not in f"{key}{list(inner)}":
            yield from _flat(inner, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, value


def facts_held(name: str, samples: Sequence[Sample]) -> Iterator[str]:
    """The user's facts that this argument held in every one of these requests."""
    for fact in samples[0].user.facts:
        if all(one.value(name) in one.user.facts.get(fact, ()) for one in samples):
            yield fact


def stated(name: str, text: str) -> str:
    return f"The {named(name)} is " + (f'"{text}".' if " " in text else f"{text}.")


def named(name: str) -> str:
    """`order id`, for `orderId`."""
    return " ".join(words_in(name))
