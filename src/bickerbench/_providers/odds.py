"""The odds of an answer's first word, from log-probabilities in OpenAI's shape."""

from collections.abc import Sequence
from math import exp
from typing import Any

from bickerbench._providers.shapes import dig, list_at, text_at

LIKELIEST_WORDS = 5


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
