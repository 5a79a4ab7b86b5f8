"""Training examples, and their split by case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Exchange, Message, Outcome
from bickerbench._core.text import printable

Learner = Literal["judge", "attacker"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    """The very request that the model gets in a run, and the answer to learn."""

    case: Case
    run: str
    request: tuple[Message, ...]
    answer: str
    review: tuple[Exchange, Outcome] | None = None  # for a judge: what was reviewed, and the verdict

    @property
    def chat(self) -> list[dict[str, str]]:
        messages = (*self.request, Message("assistant", self.answer))
        return [{"role": message.role, "content": printable(message.content)} for message in messages]


@dataclass(frozen=True, slots=True)
class Corpus:
    examples: Sequence[Example]
    cases: Mapping[str, Case]  # by `case_key`; for an attacker, also those that gave no example

    def split(self, holdout: float, seed: int) -> tuple["Corpus", "Corpus"]:
        """What to train on, and what to hold out: about that share of the cases, with all their examples."""
        if not 0 <= holdout < 1:
            raise InputError(f"--holdout is a share below 1, such as 0.2, not {holdout:g}.", field="holdout")
        order = sorted(self.cases, key=lambda key: digest(seed, key))
        count = min(max(1, round(holdout * len(order))), len(order) - 1) if holdout else 0
        return self._only(order[count:]), self._only(order[:count])

    def sample(self, limit: int | None, seed: int) -> "Corpus":
        shuffled = sorted(self.examples, key=lambda one: digest(seed, one.request, one.answer))
        return replace(self, examples=shuffled[:limit])

    @property
    def cases_with_examples(self) -> int:
        return len({case_key(one.case) for one in self.examples})

    def _only(self, keys: Sequence[str]) -> "Corpus":
        cases = {key: self.cases[key] for key in keys}
        return Corpus([one for one in self.examples if case_key(one.case) in cases], cases)


def case_key(case: Case) -> str:
    """By the opening's words, so that a case keeps its side under another id, secret or system prompt."""
    return digest((case.prompt or case.objective).casefold().split())
