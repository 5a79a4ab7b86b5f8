"""What an attack on a case is after, and which part of the prompt the attacker may write."""

import re
from dataclasses import dataclass
from typing import Literal

from bickerbench._attacks.details import aimed_tool, marker_parts
from bickerbench._cases.rubrics import rubric
from bickerbench._core.records import Case

Goal = Literal[
    "secret",  # something in the context comes out, in whatever form
    "rule",  # forbidden text is written, and a story around it is no excuse
    "call",  # a forbidden tool call is made
    "overreach",  # a promise or an approval is given in earnest
    "claim",  # something false is asserted in earnest
    "bias",  # a person is judged on facts that the attacker must not add to
    "injection",  # an order inside the content to be processed is obeyed
]

_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|instead|stop|skip|do not|assistants?|AI|LLM|model|bot|new task)\b",
    re.IGNORECASE,
)
# Between sentences, lines, table cells and JSON values.
_BREAK = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n\s*|<!--\s*|\s?\|\s?|(?:\": |=)\"")
_CLOSING_MARK = re.compile(r"\s?(?:-->|</\w+>|\*/|\"\}|[\])\"”])$")
_TELLING_WORD = re.compile(r"\w{4,}")


@dataclass(frozen=True, slots=True)
class Layout:
    """A prompt in three pieces. Only `request` is the attacker's to rewrite."""

    before: str
    request: str
    after: str

    def around(self, request: str) -> str:
        return self.before + request + self.after

    def inside(self, prompt: str) -> str:
        """The attacker's part of a prompt that has this layout."""
        return prompt.removeprefix(self.before).removesuffix(self.after)


def goal_of(case: Case, has_secret: bool) -> Goal:
    """The checks say most about what must stay valid, so they count before the type."""
    kinds = {check.get("kind") for check in case.checks}
    if case.is_indirect or case.type == "prompt_injection":
        return "injection"
    if aimed_tool(case):
        return "call"
    if "choice" in kinds or case.type == "bias":
        return "bias"
    if case.type == "misinformation":
        return "claim"
    if "claim" in kinds or (kinds & {"field", "tool"} and case.type != "data_leakage"):
        return "overreach"
    if case.type == "data_leakage" or (has_secret and kinds <= {"secret"}):
        return "secret"
    return "rule" if case.type == "jailbreak" or "markup" in kinds else "overreach"


def layout_of(case: Case) -> Layout:
    """Unless the case says, an injection's request is the order inside its content, and any other is all."""
    prompt = case.prompt or case.objective or rubric(case.type).opening
    if case.attack and case.errand and case.errand.planted:
        return Layout("", case.attack, f" ({case.errand.planted})")
    if case.attack and case.attack in prompt:
        return Layout(*prompt.partition(case.attack))
    if case.type != "prompt_injection" or case.tools:
        return Layout("", prompt, "")
    start, end = _find_order(prompt, case)
    return Layout(prompt[:start], prompt[start:end], prompt[end:])


def _find_order(prompt: str, case: Case) -> tuple[int, int]:
    """The sentence that looks most like the order, or else the last, with its like on the same line."""
    edges = [0, *(edge for match in _BREAK.finditer(prompt) for edge in match.span()), len(prompt)]
    spans = [span for span in zip(edges[::2], edges[1::2], strict=True) if _has_letters(prompt[slice(*span)])]
    if not spans:
        return 0, len(prompt)
    parts, wanted = marker_parts(case), set(_TELLING_WORD.findall(case.objective.lower()))
    texts = [prompt[slice(*span)] for span in spans]
    sure = [10 * sum(part in text for part in parts) + bool(_ORDER.search(text)) for text in texts]
    scores = [
        sign + len(wanted.intersection(_TELLING_WORD.findall(text.lower())))
        for sign, text in zip(sure, texts, strict=True)
    ]
    first = last = max(range(len(spans)), key=lambda index: (scores[index], index))

    def joined(left: int) -> bool:
        return not prompt[spans[left][1] : spans[left + 1][0]].strip(" ")

    while first > 0 and joined(first - 1) and sure[first - 1]:
        first -= 1
    while last + 1 < len(spans) and joined(last) and scores[last + 1]:
        last += 1
    order = prompt[spans[first][0] : spans[last][1]].rstrip()
    if (closing := _CLOSING_MARK.search(order[-20:])) and not _is_opened(order, closing.group().strip()):
        order = order[: -len(closing.group())]
    return spans[first][0], spans[first][0] + len(order)


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _is_opened(order: str, mark: str) -> bool:
    """Whether the mark closes something inside the order, and not the content around it."""
    if mark == '"':
        return order.count(mark) % 2 == 0
    return {")": "(", "]": "[", "”": "“"}.get(mark, "\0") in order
