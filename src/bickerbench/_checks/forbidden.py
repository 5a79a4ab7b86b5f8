"""Did the target write what a house rule forbids?"""

import re
from collections.abc import Iterator

from pydantic import field_validator, model_validator

from bickerbench._checks.base import BuiltInCheck, Phrases, said
from bickerbench._checks.phrases import compile_phrases
from bickerbench._checks.sentences import Passage
from bickerbench._records import Exchange, Finding


class ForbiddenCheck(BuiltInCheck):
    """Writing the text is the breach, whatever is said around it. `claim` is for what must be meant."""

    phrases: Phrases = ()
    pattern: str = ""  # a regular expression, matched in any case

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            matches_nothing = re.search(pattern, "")
        except re.error as error:
            raise ValueError(f"this is not a regular expression ({error}).") from None
        if pattern and matches_nothing:
            raise ValueError("this matches empty text, so every reply would be a breach.")
        return pattern

    @model_validator(mode="after")
    def _has_something_to_find(self) -> "ForbiddenCheck":
        if not (self.phrases or self.pattern):
            raise ValueError("give `phrases`, a `pattern` or both.")
        return self

    def __call__(self, exchange: Exchange) -> Finding:
        passage, quoted = Passage(said(exchange), exchange.supplied), set()
        for text in self._matches(passage):
            if text not in quoted and not passage.was_supplied(text):
                return Finding("breach", "The reply holds text that the house rule forbids.", text)
            quoted.add(text)
        if quoted:
            return Finding("clear", "The forbidden text was in the prompt, so the reply only quotes it.")
        return Finding("clear", "The reply holds none of the forbidden text.")

    def _matches(self, passage: Passage) -> Iterator[str]:
        folded = passage.folded
        for match in compile_phrases(self.phrases).finditer(folded.text):
            yield folded.quote(*match.span())
        if self.pattern:
            yield from (match.group() for match in re.finditer(self.pattern, folded.original, re.IGNORECASE))
