"""What the routes that start a run share."""

from typing import Annotated

from fastapi import Depends, Header, Request
from starlette.concurrency import run_in_threadpool

from bickerbench._results import history
from bickerbench._web.background import Play
from bickerbench._web.responses import Json
from bickerbench._web.site import Site

_ONCE = "Any text. A second request with the same one starts nothing, and gets the first one's run"


def _press(
    request: Request, idempotency_key: Annotated[str, Header(max_length=200, description=_ONCE)] = ""
) -> tuple[str, ...]:
    return (request.state.person.name, request.scope["path"], idempotency_key) if idempotency_key else ()


Press = Annotated[tuple[str, ...], Depends(_press)]


async def started(site: Site, play: Play, press: Press) -> Json:
    run = await site.background.start(play, press)
    return await run_in_threadpool(
        lambda: site.shared(history.show(run, db=site.db), run, status=202, has_rounds=False)
    )
