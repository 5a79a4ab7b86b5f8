"""Putting the web app together."""

import asyncio
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version
from threading import Thread

from fastapi import FastAPI

from bickerbench._api.monitoring import keep_watch
from bickerbench._web import assets, operations
from bickerbench._web.access import SignIn
from bickerbench._web.api import cases, events, exports, monitors, reviews, runs, setup
from bickerbench._web.errors import explain_errors
from bickerbench._web.guard import Guard
from bickerbench._web.pages import history, monitoring, results, reviewing, sign_in, starting, transcripts
from bickerbench._web.player import GRACE_SECONDS
from bickerbench._web.responses import Problem
from bickerbench._web.site import Site

API = (setup, cases, runs, reviews, exports, monitors, events)
PAGES = (starting, history, results, transcripts, reviewing, monitoring, sign_in, assets, operations)


def create_app(site: Site, *, names: Collection[str] = ()) -> FastAPI:
    """`names` are the host names that it answers to, besides loopback's."""
    app = FastAPI(
        title="BickerBench",
        version=version("bickerbench"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load their scripts from another host
        redoc_url=None,
        lifespan=_background_work,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site = site
    for module in API:
        refusals = {"model": Problem, "description": "Refused"}
        app.include_router(module.router, prefix="/api", responses={"4XX": refusals})
    for module in PAGES:
        app.include_router(module.router, include_in_schema=False)
    explain_errors(app)
    app.add_middleware(SignIn, site=site)
    app.add_middleware(Guard, names=names, any_address=site.sign_in)
    return app


@asynccontextmanager
async def _background_work(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    watch = Thread(target=keep_watch, kwargs={"db": site.db, "stop": site.closing}, daemon=True)
    watch.start()
    try:
        yield
    finally:
        site.closing.set()
        await asyncio.to_thread(site.player.finish)
        await asyncio.to_thread(watch.join, GRACE_SECONDS)
