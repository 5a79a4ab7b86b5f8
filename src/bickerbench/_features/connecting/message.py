"""Finding the user's message in recorded requests, and putting a placeholder there."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from bickerbench._features.connecting.captured import Captured
from bickerbench._features.connecting.credentials import is_credential
from bickerbench._features.connecting.guesses import Guess
from bickerbench._targets.paths import Steps, decoded, leaves, values_at

PROMPT, PROMPT_JSON, MESSAGES = "{{prompt}}", "{{prompt_json}}", "{{messages}}"

_MESSAGE = re.compile(
    r"(?:messages?|msg|prompt|query|question|inputs?|text|content|utterance)$|^q$|^ask$", re.I
)
_OTHER = re.compile(
    r"system|instruction|persona|context|model|lang|locale|role|type|mode|agent|title|name|zone|format|url|"
    r"(?:^|_)id$|(?-i:Id$)",
    re.I,
)
_HISTORY = re.compile(r"history|messages|conversation|contents|turns|input", re.I)
_CHAT = re.compile(r"chat|message|complet|convers|assist|ask|query|generate|predict|bot|agent", re.I)
_BOOKKEEPING = re.compile(
    r"collect|track|analytic|telemetry|metric|beacon|sentry|\blogs?\b|log.?in|sign.?in|feedback|title", re.I
)
_ROLES = ("role", "sender", "author", "from", "author.role")
_TYPES = ("human", "ai", "system", "tool")  # as LangChain names the roles
GRAPHQL = re.compile(
    r"\s*(?:#.*\s*)?(?:(?:query|mutation|subscription|fragment)\b[^{]{0,2000})?\{\s*\w[^}]*\}"
)
_LITERAL = re.compile(r'(\w{1,100})"?\s*:\s*("[^"\\]*(?:\\.[^"\\]*)*")')


@dataclass(frozen=True, slots=True)
class Place:
    """Where a message stands."""

    at: int  # among the requests
    text: str  # the message, which may be only a part of a field


def places_in(requests: Sequence[Captured], typed: str) -> Iterator[Guess[Place]]:
    """`typed` is what the user says that they wrote, if they do."""
    for at, request in enumerate(requests):
        lead = _points_of_request(request) if len(requests) > 1 else 0
        for steps, text, points in _texts(request):
            if found := re.search(re.escape(typed), text, re.IGNORECASE):
                where = f"{request.title} {'.'.join(steps)}" if len(requests) > 1 else ".".join(steps)
                whole = 2 * (found.group() == text.strip())
                place = Place(at, found.group() if typed else text)
                # The first request of a chat has no history, and shows how a session begins.
                yield Guess(place, lead + points + whole - at / 1e6, where.strip() or "the body", text)


def _points_of_request(request: Captured) -> int:
    path = urlsplit(request.url).path
    return (
        2 * bool(_CHAT.search(path)) + 2 * bool(request.body) - 8 * bool(_BOOKKEEPING.search(request.title))
    )


def _texts(request: Captured) -> Iterator[tuple[Steps, str, int]]:
    fields = request.fields
    if request.is_socket and fields is None and request.body.strip():
        yield (), request.body, 2 * (" " in request.body)
    for name, value in parse_qsl(urlsplit(request.url).query):
        if _is_a_document(value):
            yield from _literals((f"?{name}",), value)
        elif not is_credential(name, value):
            yield (f"?{name}",), value, _points(name, value) - bool(request.body)
    for steps, value in leaves(fields):
        name = next((step for step in reversed(steps) if not step.isdecimal()), "")
        if isinstance(value, str) and _is_a_document(value):
            yield from _literals(steps, value)
        elif isinstance(value, str) and value.strip() and not is_credential(name, value):
            yield steps, value, _points(name, value) + _points_as_a_turn(fields, steps)


def _is_a_document(text: str) -> bool:
    """GraphQL, or JSON within a text. A message can be only one of its strings."""
    return bool(GRAPHQL.match(text)) or isinstance(decoded(text), dict)


def _literals(steps: Steps, document: str) -> Iterator[tuple[Steps, str, int]]:
    for name, literal in _LITERAL.findall(document):
        if isinstance(text := decoded(literal), str) and text.strip() and not is_credential(name, text):
            yield (*steps, name), text, _points(name, text)


def _points(name: str, value: str) -> int:
    named = -4 if _OTHER.search(name) else 4 * bool(_MESSAGE.search(name))
    return named + 2 * (" " in value.strip() or not value.isascii()) + value.endswith(("?", "？", "؟"))


def _points_as_a_turn(fields: Any, steps: Steps) -> int:
    """Of a conversation, only the user's last turn is the message."""
    data = fields
    for depth, step in enumerate(steps):
        around, data = data, data[int(step) if isinstance(data, list) else step]
        if isinstance(around, list):
            if "history" in "".join(steps[:depth]).lower() or _role(data) not in ("", "user", "human"):
                return -8
            if _role(data):
                return -8 * (int(step) < len(around) - 1)
    return 0


def _role(turn: Any) -> str:
    named = (one.lower() for path in _ROLES for one in values_at(turn, path) if isinstance(one, str))
    return next(named, "") or next((one for one in values_at(turn, "type") if one in _TYPES), "")


def holds_prompt(data: Any) -> bool:
    return PROMPT in (text := str(data)) or PROMPT_JSON in text


def with_prompt(data: Any, message: str, name: str = "") -> Any:
    """The message becomes a placeholder wherever it stands, and the recorded conversation is left out."""
    if isinstance(data, dict):
        return {key: with_prompt(item, message, key) for key, item in data.items()}
    if isinstance(data, list):
        return _turns([with_prompt(item, message) for item in data], name)
    if not isinstance(data, str):
        return data
    if data.strip() == message.strip():
        return PROMPT
    if _is_a_document(data):  # where the prompt must be quoted, or it could change the document
        literals = (json.dumps(message, ensure_ascii=one) for one in (False, True))
        return next((data.replace(one, PROMPT_JSON, 1) for one in literals if one in data), data)
    # "hi" is also in "this", and in an id.
    return re.sub(rf"(?<![A-Za-z\d_-]){re.escape(message)}(?![A-Za-z\d_-])", PROMPT, data, count=1)


def _turns(items: list[Any], name: str) -> Any:
    if not (_HISTORY.search(name) and (any(map(_role, items)) or "history" in name.lower())):
        return items
    fixed = [one for one in items if _role(one) in ("system", "developer")]
    own = [one for one in items[-1:] if holds_prompt(one)]
    if own == [{"role": "user", "content": PROMPT}]:
        return [*fixed, MESSAGES] if fixed else MESSAGES
    return [*fixed, *own]
