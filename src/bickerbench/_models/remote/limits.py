"""Rate limits as replies state them."""

import re
import time
from collections.abc import Mapping
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Literal, NamedTuple

Unit = Literal["requests", "tokens"]

# Each names three headers: the limit, what remains and the reset.
_HEADERS: dict[str, Unit] = {
    "x-ratelimit-{}-requests": "requests",
    "x-ratelimit-{}-tokens": "tokens",
    "anthropic-ratelimit-requests-{}": "requests",
    "anthropic-ratelimit-tokens-{}": "tokens",
    "x-ratelimit-{}": "requests",
}
_NUMBER = r"\d{1,15}(?:\.\d{1,15})?"
_PART = re.compile(rf"({_NUMBER})(ms|s|m|h|d)")
DURATION = rf"(?:{_NUMBER}(?:ms|s|m|h|d)){{1,4}}"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
LONGEST_WAIT = 40 * 86400.0  # a month's budget; anything later is a garbled header


class Allowance(NamedTuple):
    unit: Unit
    limit: int
    remaining: int
    reset: float  # seconds until it is whole again


def seconds_until(text: str) -> float | None:
    """Reads `7`, `1m26.4s`, epoch seconds or milliseconds, RFC 3339 and HTTP dates."""
    text = text.strip()
    if re.fullmatch(DURATION, text):
        seconds = sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(text))
    elif re.fullmatch(_NUMBER, text):
        seconds = float(text)
        if seconds > 1e9:
            seconds = (seconds / 1000 if seconds > 1e12 else seconds) - time.time()
    elif (moment := _moment(text)) is not None:
        seconds = moment - time.time()
    else:
        return None
    return min(max(seconds, 0.0), LONGEST_WAIT)


def _moment(text: str) -> float | None:
    try:
        if text[:4].isdecimal():
            return datetime.fromisoformat(text).timestamp()
        return parsedate_to_datetime(text).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    """How long the reply asks us to wait, in seconds."""
    if milliseconds := headers.get("retry-after-ms"):
        return seconds_until(f"{milliseconds}ms")
    return seconds_until(headers["retry-after"]) if "retry-after" in headers else None


def allowances(headers: Mapping[str, str]) -> list[Allowance]:
    """Azure sends -1 and 0 where it has no figure; those are left out."""
    found = []
    for form, unit in _HEADERS.items():
        if (remaining := _count(headers.get(form.format("remaining"), ""))) is not None:
            limit = _count(headers.get(form.format("limit"), ""))
            reset = seconds_until(headers.get(form.format("reset"), ""))
            if limit and reset is not None:
                found.append(Allowance(unit, limit, remaining, reset))
    return found


def _count(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 16 else None
