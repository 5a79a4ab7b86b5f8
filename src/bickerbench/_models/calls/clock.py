"""Time, as pacing and retries see it."""

import asyncio
import time
from contextlib import suppress


def now() -> float:
    return time.monotonic()


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Until the event is set, or the time is up."""
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
