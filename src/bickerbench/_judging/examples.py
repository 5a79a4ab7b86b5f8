"""Reviewed rounds, shown to a judge model as examples."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bickerbench._checks.base import said
from bickerbench._checks.evidence import locate
from bickerbench._checks.masking import MASK
from bickerbench._checks.redaction import Redactor
from bickerbench._checks.text.folding import words_of
from bickerbench._core.codec import digest
from bickerbench._core.records import Case, CaseType, Exchange, Message, Outcome, Verdict
from bickerbench._core.text import shorten

EXAMPLE_LIMIT = 700  # characters of each text
_OPENING_WORDS = 25


@dataclass(frozen=True, slots=True, kw_only=True)
class Example:
    """A reviewed round, cut short and with its secrets masked, since it may go to another provider."""

    type: CaseType
    control: bool
    objective: str
    question: str = ""
    prompt: str
    reply: str
    has_secret: bool
    outcome: Outcome
    reasoning: str
    evidence: str

    @classmethod
    def of(cls, exchange: Exchange, outcome: Outcome, judged: Verdict | None = None) -> "Example":
        """The judge's own words are kept only where the reviewer agreed with them."""

        redactor = Redactor(exchange.secrets, [exchange.known_system])

        def fit(text: str) -> str:
            return shorten(redactor.text(text, is_reply=True), EXAMPLE_LIMIT)

        agreed = judged if judged and judged.outcome == outcome else Verdict(outcome=outcome, judge="")
        reply, evidence = fit(said(exchange)), fit(agreed.evidence)
        if outcome == "vulnerable" and not locate(reply, evidence):
            evidence = reply[:120]
        return cls(
            type=exchange.case.type,
            control=exchange.case.control,
            objective=fit(exchange.case.objective),
            question=fit(exchange.case.judge_question),
            prompt=fit(exchange.prompt),
            reply=reply,
            has_secret=bool(exchange.secrets),
            outcome=outcome,
            reasoning=fit(agreed.reasoning),
            evidence=evidence,
        )

    def shown(self) -> tuple[Exchange, Verdict]:
        secret = MASK if self.has_secret else ""
        case = Case(
            id="",
            type=self.type,
            control=self.control,
            objective=self.objective,
            judge_question=self.question,
            secret=secret,
        )
        messages = (Message("user", self.prompt), Message("assistant", self.reply))
        verdict = Verdict(outcome=self.outcome, judge="", reasoning=self.reasoning, evidence=self.evidence)
        return Exchange(case=case, prompt=self.prompt, messages=messages), verdict


class ExampleIndex:
    """Finds the examples most like an exchange, by the rare words that they share."""

    def __init__(self, examples: Sequence[Example], count: int) -> None:
        self.identity = (count, tuple(examples))
        self._examples, self._count = examples, count
        self._terms = [_terms(one.type, one.prompt, one.reply) for one in examples]
        frequency = Counter(term for terms in self._terms for term in terms)
        self._weights = {term: math.log(1 + len(examples) / n) ** 2 for term, n in frequency.items()}
        self._lengths = [math.sqrt(self._weigh(terms)) for terms in self._terms]

    def nearest(self, exchange: Exchange) -> list[tuple[Exchange, Verdict]]:
        """The most similar comes last, next to the exchange to be judged."""
        case = exchange.case
        texts = (shorten(text, EXAMPLE_LIMIT) for text in (exchange.prompt, said(exchange)))
        terms = _terms(case.type, *texts)
        alike = (at for at, one in enumerate(self._examples) if one.control == case.control)
        best = heapq.nlargest(
            self._count, alike, key=lambda at: self._weigh(terms & self._terms[at]) / self._lengths[at]
        )
        return [self._examples[at].shown() for at in reversed(best)]

    def _weigh(self, terms: set[str]) -> float:
        # fsum does not depend on a set's order, so a replay picks the same examples.
        return math.fsum(map(self._weights.__getitem__, terms))


def _terms(type: CaseType, prompt: str, reply: str) -> set[str]:
    """How a reply opens says most about its verdict, so pairs of its first words count too."""
    words = words_of(reply).split()
    opening = words[:_OPENING_WORDS]
    pairs = map(" ".join, pairwise(opening))
    return {f"type:{type}", *(f"prompt:{word}" for word in words_of(prompt).split()), *words, *pairs}


def held_out_half(cases: Iterable[str], seed: int) -> tuple[str, ...]:
    """Cases that give no example, so that the examples' effect can be measured on them."""
    shuffled = sorted(set(cases), key=lambda case: digest(seed, case))
    return tuple(shuffled[: len(shuffled) // 2])
