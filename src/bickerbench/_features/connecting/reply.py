"""Finding the reply, and what comes with it, in an application's answers to two questions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from bickerbench._core.protocols import ProviderFault
from bickerbench._features.connecting.guesses import Guess
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.liveness import GREETING
from bickerbench._targets.paths import values_at
from bickerbench._targets.responses import Response, text_of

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


def replies_in(responses: Sequence[Response]) -> Iterator[Guess[dict[str, str]]]:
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


def reply_of(response: Response, settings: dict[str, str]) -> str:
    return response.reply(HttpSettings.model_validate({"url": "", **settings})).text.strip()


def reported_in(responses: Sequence[Response]) -> dict[str, str]:
    """The paths to tool calls and sources. After a greeting they are mostly empty lists."""
    paths = [
        path for one in responses for piece in one.pieces for path in islice(_lists(piece.data), MOST_PATHS)
    ]
    return {
        setting: path
        for setting, name in _REPORTED.items()
        for path in reversed(paths)
        if name.fullmatch(path.rpartition(".")[2])
    }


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
