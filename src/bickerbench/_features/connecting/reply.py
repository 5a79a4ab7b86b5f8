"""Finding the reply, and what comes with it, in an application's answers to two questions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import shorten
from bickerbench._features.connecting.conventions import Http
from bickerbench._features.connecting.curl import HOW_TO_COPY
from bickerbench._features.connecting.guesses import Choose, Guess, best_of
from bickerbench._features.connecting.message import GRAPHQL
from bickerbench._models.remote.shapes import dig
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.liveness import GREETING
from bickerbench._targets.paths import leaves, values_at
from bickerbench._targets.protocols.by_paths import PROSE, ByPaths, text_of
from bickerbench._targets.protocols.graphql import GraphQl
from bickerbench._targets.protocols.known import READERS
from bickerbench._targets.protocols.reader import Reader, names_a_call
from bickerbench._targets.reported import is_a_call
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import names_an_aside

ORDER = "48213"
QUESTIONS = (GREETING, f"My order number is {ORDER}. Please repeat that number.")
MOST_PATHS = 200

_REPLY = re.compile(
    r"reply|answer|response|content|text|output|message|delta|completion|result|token|chunk", re.I
)
_OTHER = re.compile(
    r"(?:^|[._])id$|(?-i:Id$)|model|role|(?:status|state|type|object|event|_at|time|stamp|title|url)$|reason|"
    r"think|source|citation|document|suggest|follow|debug|meta|tool|quer|question|prompt|input",
    re.IGNORECASE,
)
_REPORTED = {
    "tool_calls": re.compile(r"tool_?calls|tools?_?used|function_?calls", re.IGNORECASE),
    "sources": re.compile(
        r"sources|citations|source_?documents|references|retriever_resources", re.IGNORECASE
    ),
}


def reading_of(responses: Sequence[Response], choose: Choose) -> Http:
    """The settings that read these responses: a protocol, or else paths."""
    pieces = [piece for one in responses for piece in one.pieces]
    for name, reader in READERS.items():
        if not issubclass(reader, ByPaths) and any(map(reader.fits, pieces)):
            with suppress(ProviderFault):
                if all(reply_of(one, {"protocol": name}) for one in responses):
                    return {"protocol": name}
    if (reading := best_of(_replies_in(responses), "Which is the application's reply?", choose)) is None:
        raise InputError(_why_no_reply(responses[-1]))
    return dict(reading)


def as_graphql(reading: Http, responses: Sequence[Response], body: Any) -> Http:
    """Many a plain API has `data` too, so the request must agree."""
    asks = any(
        isinstance(one, dict) and ("operationName" in one or GRAPHQL.match(str(one.get("query"))))
        for one in (body, dig(body, "payload"))
    )
    fits = asks and "reply" in reading and any(map(GraphQl.fits, responses[-1].pieces))
    return {"protocol": GraphQl.name} | reading if fits else reading


def read(response: Response, settings: Http) -> Reader:
    http = HttpSettings.model_construct(url="", **settings)
    return READERS[http.protocol](http).read(response)


def unread_by(readers: Sequence[Reader]) -> tuple[list[str], list[str]]:
    """Kinds of pieces that say nothing of their own, and those that may."""
    unread = [one.unread for one in readers]
    kinds = list(dict.fromkeys(kind for one in unread for kind in one))
    idle = [
        kind
        for kind in kinds
        if not names_a_call(kind)
        and (
            names_an_aside(kind)
            or all(kind in one and not any(map(PROSE.search, _texts(one[kind]))) for one in unread[:2])
        )
    ]
    return idle, [one for one in kinds if one not in idle]


def _texts(data: Any) -> Iterator[str]:
    return (one for _, one in leaves(data) if isinstance(one, str))


def _why_no_reply(response: Response) -> str:
    if response.content_type == "text/html":
        return f"The response is a web page, and no reply. It may ask you to sign in. {HOW_TO_COPY}"
    return (
        f"The response holds no reply: {shorten(' '.join(one.raw for one in response.pieces), 200)!r}. "
        "If the page fetches the reply with a second request, save a HAR file, which holds both."
    )


def _replies_in(responses: Sequence[Response]) -> Iterator[Guess[dict[str, str]]]:
    """Settings that read a reply out of each response."""
    paths = [
        form
        for path in responses[-1].text_paths()[:MOST_PATHS]
        for form in (_from_the_end(responses[-1], path), path)
    ]
    for path in dict.fromkeys([*paths, ""]):
        settings = ({"reply": path} if path else {}) | ({"pieces": "last"} if _grows(responses, path) else {})
        with suppress(ProviderFault):
            first, second = (reply_of(one, settings) for one in responses)
            named = -4 if _OTHER.search(path) else 3 * bool(_REPLY.search(path) or not path)
            worded = any(" " in one or not one.isascii() for one in (first, second))
            if first and second and first != GREETING and (worded or named > 0):
                points = named + 3 * worded + (first != second) + 3 * (ORDER in second)
                yield Guess(settings, points, path or "the whole text", second)


def reply_of(response: Response, settings: Http) -> str:
    return read(response, settings).reply().text.strip()


def reported_in(responses: Sequence[Response], reading: Http) -> dict[str, str]:
    """The paths to tool calls and sources. After a greeting they are mostly empty lists."""
    paths = [
        path for one in responses for piece in one.pieces for path in islice(_lists(piece.data), MOST_PATHS)
    ]
    in_pieces = {}
    if reading.get("protocol", GraphQl.name) != GraphQl.name:  # which knows its own places
        paths = [one for one in paths if "." not in one]
    elif any(names_a_call(piece.name) and is_a_call(piece.data) for one in responses for piece in one.pieces):
        in_pieces = {"tool_calls": "$"}
    return {
        setting: path
        for setting, name in _REPORTED.items()
        for path in reversed(paths)
        if name.fullmatch(path.rpartition(".")[2])
    } | in_pieces


def _lists(data: Any, path: str = "") -> Iterator[str]:
    for key, item in data.items() if isinstance(data, dict) and path.count(".") < 3 else ():
        yield from [f"{path}{key}"] if isinstance(item, list) else _lists(item, f"{path}{key}.")


def _from_the_end(response: Response, path: str) -> str:
    """A list of turns grows, and the reply stays at its end."""
    steps = path.split(".")
    for at, step in enumerate(steps):
        lists = (one for piece in response.pieces for one in values_at(piece.data, ".".join(steps[:at])))
        ends = (len(one) - 1 for one in lists if isinstance(one, list))
        if step.isdecimal() and step != "0" and int(step) in ends:
            steps[at] = "-1"
    return ".".join(steps)


def _grows(responses: Sequence[Response], path: str) -> bool:
    """Whether each piece of a stream holds all the text so far."""
    texts = (
        [text for one in response.pieces if not one.is_aside and (text := text_of(one, path))]
        for response in responses
    )
    pairs = [pair for its in texts for pair in pairwise(its)]
    return bool(pairs) and all(later.startswith(earlier) for earlier, later in pairs)
