"""Reading JSON whose shape cannot be trusted, log-probabilities included."""

import json
from collections.abc import Sequence
from math import exp
from typing import Any

LIKELIEST_WORDS = 5


def parse(text: str) -> Any:
    """The value, or None. Routers pad slow replies with blanks and comment lines."""
    lines = text.lstrip()
    if lines.startswith(":"):
        lines = "\n".join(line for line in lines.split("\n") if not line.startswith(":"))
    try:
        return json.loads(lines)
    except (ValueError, RecursionError):
        return None


def dig(data: Any, *path: str | int) -> Any:
    for step in path:
        if isinstance(step, str) and isinstance(data, dict):
            data = data.get(step)
        elif isinstance(step, int) and isinstance(data, list) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def text_at(data: Any, *path: str | int) -> str:
    value = dig(data, *path)
    return value if isinstance(value, str) else ""


def list_at(data: Any, *path: str | int) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def amount_at(data: Any, *path: str | int) -> float | None:
    """A number that is fit to add up and store."""
    value = dig(data, *path)
    return value if type(value) in (int, float) and 0 <= value < 1e9 else None


def count_at(data: Any, *path: str | int) -> int | None:
    value = amount_at(data, *path)
    return None if value is None else int(value)


def first_word_odds(tokens: Sequence[Any]) -> dict[str, float]:
    """Reasoning and punctuation before the answer are passed over."""
    texts = [text_at(token, "token").strip() for token in tokens]
    start = next((at + 1 for at in reversed(range(len(texts))) if texts[at] == "</think>"), 0)
    first = next((tokens[at] for at in range(start, len(texts)) if any(map(str.isalpha, texts[at]))), None)
    return {
        text_at(one, "token"): exp(logprob)
        for one in list_at(first, "top_logprobs")
        if type(logprob := dig(one, "logprob")) in (int, float) and -1e6 < logprob <= 0
    }
