"""Time, as pacing and retries see it."""

import asyncio
import time
from contextlib import suppress


def now() -> float:
    return time.monotonic()


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Until the event is set, or the time is up."""
    with suppress(asyncio.TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)


def duration(seconds: float) -> str:
    """`40 s`, `12 min`, `3.5 h`, `2.0 days`."""
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h" if seconds < 48 * 3600 else f"{seconds / 86400:,.1f} days"


def time_in(seconds: float) -> str:
    """`2026-12-25 18:00 UTC (in 3.5 h)`, in the user's time zone."""
    moment = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(time.time() + seconds))
    return f"{moment} (in {duration(seconds)})"
