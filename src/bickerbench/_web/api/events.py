"""Telling pages that something changed. It reads the database, so a run from any process shows."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse

from bickerbench._core.errors import BickerBenchError
from bickerbench._results import browsing, queries
from bickerbench._web.site import Site, TheSite

router = APIRouter(tags=["Runs"])

POLL_SECONDS = 0.5
# A browser connects again by itself, and its token is then checked again.
STREAM_SECONDS = 30


@router.get(
    "/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
def follow(site: TheSite, run: str | None = None) -> StreamingResponse:
    """Server-sent events, one for each change to the run, or with no `run` to any."""
    id = browsing.find_run(site.db, run).id if run else None
    headers = {"X-Accel-Buffering": "no"}  # or nginx holds events back
    return StreamingResponse(_changes(site, id), 200, headers, "text/event-stream")


async def _changes(site: Site, run: str | None) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    sent, deadline = None, time.monotonic() + STREAM_SECONDS
    with suppress(BickerBenchError):  # the run was deleted, or the database is away
        while time.monotonic() < deadline and not site.closing.is_set():
            if (state := await run_in_threadpool(_state, site, run)) != sent:
                yield f"data: {json.dumps(sent := state)}\n\n"
            await asyncio.sleep(POLL_SECONDS)


def _state(site: Site, id: str | None) -> dict[str, object]:
    run = browsing.find_run(site.db, id) if id else None
    return {
        "version": site.version(run),
        "status": run and run.status,
        "waiting": browsing.count_waiting(site.db),
        "alerts": queries.count_open_alerts(site.db),
    }
