"""Choosing among guesses, or asking."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bickerbench._core.text import shorten

T = TypeVar("T")

CLEAR_LEAD = 2  # points by which a guess must beat the next
MOST_OFFERED = 6

# Given a question and its answers, best first, it returns the place of the right one.
Choose = Callable[[str, Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Guess(Generic[T]):
    value: T
    points: float
    place: str
    text: str  # what stands there


def best_of(guesses: Iterable[Guess[T]], question: str, choose: Choose) -> T | None:
    """Guesses with one text are the same to the user, so the best stands for them all."""
    by_text: dict[str, Guess[T]] = {}
    for guess in sorted(guesses, key=lambda one: -one.points):
        by_text.setdefault(guess.text.strip(), guess)
    ranked = list(by_text.values())[:MOST_OFFERED]
    if len(ranked) < 2 or ranked[0].points - ranked[1].points >= CLEAR_LEAD:
        return ranked[0].value if ranked else None
    answers = [f"{one.place}: {shorten(' '.join(one.text.split()), 70)}" for one in ranked]
    return ranked[choose(question, answers)].value
