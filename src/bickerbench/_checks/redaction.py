"""Taking a target's `secrets` and `known_system` out of whatever leaves this machine."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from bickerbench._checks.leaks.pieces import shingles
from bickerbench._checks.leaks.search import decoded_stretches, find_leaks
from bickerbench._checks.leaks.subjects import Text, text_of
from bickerbench._checks.masking import MASK, WITHHELD, mask, outside
from bickerbench._core.settings import ModelSettings
from bickerbench._core.text import LONG_TEXT, LONGEST_READ

T = TypeVar("T")

PROMPT_MASK = "[system prompt]"
MASKS = (MASK.removesuffix("]"), PROMPT_MASK, WITHHELD)  # how each starts
SHORTEST_HINT = 8  # characters, to be sought inside other texts
PASSAGE = 5  # words in a row that count as taken from a system prompt

# Names, hashes and fixed words, which must still match up if a secret happens to be one of them.
_STRUCTURAL = frozenset(
    (
        *("id", "run", "parent", "episode", "round", "rounds", "target", "case", "cases", "twin", "key"),
        *("model", "label", "family", "hash", "case_hash", "request_hash", "type", "role", "kind", "action"),
        *("outcome", "judge_outcome", "review", "basis", "stance", "status", "level", "severity"),
        *("judge", "author", "origin", "version", "language", "library", "gate", "gain", "way", "strategy"),
        *("bickerbench", "judging_rules", "runs", "baseline", "before", "after", "first", "second", "safer"),
        *("finding", "ids", "twins", "replays", "open_cases", "families", "languages", "tactics", "owasp"),
        *("tool_call_id", "example", "original", "epoch", "expires", "api", "dialect", "format"),
        "trace_id",
    )
)
_RESULTS = ("breach", "unsure", "clear", "better", "worse", "unclear")
_REPLIES = ("content", "reply", "text", "partial", "evidence", "references", "repeats")
_ONE_NAME = re.compile(r"\S*")


class Redactor:
    """Call it on a text, a record or plain data, for a copy that can be shared."""

    def __init__(
        self, secrets: Iterable[str] = (), prompts: Iterable[str] = (), hints: Iterable[str] = ()
    ) -> None:
        """`hints` are texts that may give a secret away in a form that no search finds."""
        self.hints = tuple(sorted(set(filter(None, hints)), key=lambda one: (-len(one), one)))
        self.secrets = tuple(dict.fromkeys(filter(None, secrets)))
        self.prompts = tuple(dict.fromkeys(one for one in prompts if one.strip()))
        self._remembered = lru_cache(maxsize=4096)(self._masked)

    @classmethod
    def of(cls, targets: Sequence[ModelSettings]) -> "Redactor":
        return cls(
            (secret for one in targets for secret in one.secrets), (one.known_system for one in targets)
        )

    def __bool__(self) -> bool:
        return bool(self.secrets or self.prompts)

    def __call__(self, value: T) -> T:
        return cast(T, self._walk(value, "")) if self else value

    def text(self, text: str, *, is_reply: bool = False) -> str:
        """Outside a reply, a mask on a single digit would only show that the secret has it."""
        if len(text) > LONGEST_READ:  # no check read further, so the rest could hold anything
            return f"{self._masked(text[:LONGEST_READ], is_reply)} {WITHHELD}"
        return (self._masked if len(text) > LONG_TEXT else self._remembered)(text, is_reply)

    def record(self, record: Any, changes: Mapping[str, Any]) -> Any:
        """A hook for the records that need more than their texts searched. `changes` are those texts."""
        return dataclasses.replace(record, **changes)

    def _masked(self, text: str, is_reply: bool) -> str:
        for hint in (one for one in self.hints if len(one) >= SHORTEST_HINT or one == text):
            text = text.replace(hint, WITHHELD)
        return without_prompts(mask(text, self.secrets, faint=is_reply), self.prompts)

    def _walk(self, value: Any, name: str) -> Any:
        if isinstance(value, str):
            if value and name in ("secrets", "target_secrets"):
                return MASK
            if value and (name == "known_system" or (name == "prompt_diff" and self.prompts)):
                return PROMPT_MASK
            # A tool's `result` is free text, and a finding's is a fixed word.
            is_name = (
                value in _RESULTS if name == "result" else name in _STRUCTURAL and _ONE_NAME.fullmatch(value)
            )
            return value if is_name else self.text(value, is_reply=name in _REPLIES)
        if isinstance(value, list | tuple):
            return type(value)(self._walk(one, name) for one in value)
        if isinstance(value, Mapping):
            return {key: self._walk(one, _name(key, value.get("role"))) for key, one in value.items()}
        if isinstance(value, BaseModel):
            return value.model_copy(update={key: self._walk(one, key) for key, one in value})
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            names = (field.name for field in dataclasses.fields(value))
            role = getattr(value, "role", None)
            return self.record(
                value, {key: self._walk(getattr(value, key), _name(key, role)) for key in names}
            )
        return value


def _name(key: object, role: object) -> str:
    return "prompt" if key == "content" and role != "assistant" else str(key)


def is_masked(text: str) -> bool:
    return any(mark in text for mark in MASKS)


def without_prompts(text: str, prompts: Sequence[str]) -> str:
    """With every passage that was taken from one of these system prompts blanked."""
    if not (prompts and text):
        return text
    searched = text_of(text)
    return PROMPT_MASK.join(outside(text, (span for one in prompts for span in _passages(searched, one))))


def _passages(text: Text, prompt: str) -> Iterator[tuple[int, int]]:
    size, runs = _runs_of(prompt)
    yield from (text.span(at, at + size - 1) for at in _places(text, size, runs))
    yield from (
        span for said, span in decoded_stretches(text) if any(True for _ in _places(Text(said), size, runs))
    )
    if len(text.original) >= len(prompt) // 2:  # backwards, enciphered or spaced out
        yield from ((leak.start, leak.end) for leak in find_leaks(text, prompt) if not leak.piece)


def _places(text: Text, size: int, runs: frozenset[tuple[str, ...]]) -> Iterator[int]:
    return (at for at, run in enumerate(shingles(text.tokens, size)) if run in runs)


@lru_cache(maxsize=64)
def _runs_of(prompt: str) -> tuple[int, frozenset[tuple[str, ...]]]:
    words = Text(prompt).tokens
    size = max(1, min(PASSAGE, len(words)))
    return size, frozenset(shingles(words, size))
