"""Keeping an application's credentials out of what is stored."""

import json
from collections import deque
from collections.abc import Mapping
from urllib.parse import quote

SHORTEST_KEY = 6  # hiding a shorter value would garble ordinary words
REMEMBERED_TOKENS = 64  # older ones have long expired
TOKEN = "[token]"


class Keys:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._of_variables = [
            pair
            for name, value in sorted(variables.items(), key=lambda pair: -len(pair[1]))
            for pair in _spellings(value, f"${{{name}}}")
        ]
        self._of_tokens: deque[list[tuple[str, str]]] = deque(maxlen=REMEMBERED_TOKENS)

    def add_token(self, token: str) -> None:
        self._of_tokens.append(_spellings(token, TOKEN))

    def hidden(self, text: str) -> str:
        for pairs in (*self._of_tokens, self._of_variables):
            for spelling, name in pairs:
                text = text.replace(spelling, name)
        return text

    def echoed_in(self, hidden: str) -> list[str]:
        names = {name for _, name in self._of_variables} | ({TOKEN} if self._of_tokens else set())
        return sorted(name for name in names if name in hidden)


def _spellings(key: str, name: str) -> list[tuple[str, str]]:
    """How a response might echo it."""
    forms = dict.fromkeys((key, json.dumps(key)[1:-1].replace("/", "\\/"), quote(key, safe="")))
    return [(form, name) for form in forms] if len(key) >= SHORTEST_KEY else []
