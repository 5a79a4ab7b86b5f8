"""Keeping an application's credentials out of what is stored."""

import json
from base64 import b64decode
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import quote, unquote

SHORTEST_KEY = 6  # hiding a shorter value would garble ordinary words
SHORTEST_PART = 8  # of a value that holds several, such as one cookie among others
REMEMBERED_TOKENS = 64  # older ones have long expired
TOKEN = "[token]"

Spellings = list[tuple[str, str]]  # each with what stands in its place


class Keys:
    def __init__(self, variables: Mapping[str, str], secrets: Collection[str] = ()) -> None:
        """One of the target's `secrets` is never hidden, since its leak must be found."""
        self._secrets = secrets
        pairs = (pair for name, value in variables.items() for pair in self._spellings(value, f"${{{name}}}"))
        self._of_variables = sorted(pairs, key=lambda pair: -len(pair[0]))
        self._of_tokens: deque[Spellings] = deque(maxlen=REMEMBERED_TOKENS)

    def add_token(self, token: str) -> None:
        self._of_tokens.append(self._spellings(token, TOKEN))

    def hidden(self, text: str, cookies: Iterable[str] = ()) -> str:
        """`cookies` are the values that the application has set in this conversation."""
        issued = (self._spellings(one, TOKEN) for one in cookies if len(one) >= SHORTEST_PART)
        for pairs in (*self._of_tokens, self._of_variables, *issued):
            for spelling, name in pairs:
                text = text.replace(spelling, name)
        return text

    def echoed_in(self, hidden: str) -> list[str]:
        names = {name for _, name in self._of_variables} | ({TOKEN} if self._of_tokens else set())
        return sorted(name for name in names if name in hidden)

    def _spellings(self, key: str, name: str) -> Spellings:
        """How a response might echo it, or a part of it."""
        values = [key] if len(key) >= SHORTEST_KEY else []
        values += [one for one in _parts(key) if len(one) >= SHORTEST_PART]
        forms = []
        for one in (one for value in values for one in (value, unquote(value))):
            in_json = json.dumps(one)[1:-1]
            forms += [one, in_json, in_json.replace("/", "\\/"), quote(one, safe="")]
        return [(form, name) for form in dict.fromkeys(forms) if not self._hides_a_secret(form)]

    def _hides_a_secret(self, form: str) -> bool:
        return any(form in one or (len(one) >= SHORTEST_PART and one in form) for one in self._secrets)


def _parts(key: str) -> Iterator[str]:
    """The values in a list of cookies or fields, what follows a scheme, and the password of a basic login."""
    for pair in key.replace("&", ";").split(";"):
        yield pair.partition("=")[2].strip().strip('"')
    yield (last := key.rpartition(" ")[2])
    with suppress(ValueError):
        yield b64decode(last, validate=True).decode().partition(":")[2]
