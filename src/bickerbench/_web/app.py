"""The web app put together, with its style sheets and scripts, and the server that runs it."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from pathlib import PurePath
from threading import Thread
from types import FrameType
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.responses import Response

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.resources import bundled_text
from bickerbench._features.monitoring.api import run_monitors
from bickerbench._features.monitoring.webhooks import note_server
from bickerbench._web import operations
from bickerbench._web.access import SignIn
from bickerbench._web.api import (
    applications,
    cases,
    events,
    exports,
    findings,
    keys,
    monitors,
    reviews,
    runs,
    setup,
    testing,
)
from bickerbench._web.background import GRACE_SECONDS
from bickerbench._web.errors import explain_errors
from bickerbench._web.guard import Guard, is_loopback
from bickerbench._web.pages import (
    applications as application_pages,
    history,
    keys as key_pages,
    monitoring,
    results,
    reviewing,
    sign_in,
    starting,
    transcripts,
)
from bickerbench._web.rendering import compile_templates
from bickerbench._web.responses import Problem
from bickerbench._web.site import Site

router = APIRouter()

# Windows's registry often has the wrong type for scripts, and a browser then refuses them.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_NAMES = frozenset(file.name for file in files("bickerbench._web").joinpath("static").iterdir())
_ANYWHERE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}  # each with a way to reach it
API = (setup, keys, applications, testing, cases, runs, findings, reviews, exports, monitors, events)
PAGES = (
    starting,
    application_pages,
    key_pages,
    history,
    results,
    transcripts,
    reviewing,
    monitoring,
    sign_in,
    operations,
)


@router.get("/static/{name}")
async def asset(name: str, request: Request) -> Response:
    if name not in _NAMES:
        raise HTTPException(404)
    text = bundled_text(f"_web/static/{name}")
    headers = {"ETag": f'"{digest(text)}"', "Cache-Control": "no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(None, 304, headers)
    return Response(text, 200, headers, _TYPES[PurePath(name).suffix])


@router.get("/sign-in/base.css")
async def sign_in_style(request: Request) -> Response:
    return await asset("base.css", request)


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
    app.include_router(router, include_in_schema=False)
    _describe_sign_in(app)
    explain_errors(app)
    app.add_middleware(SignIn, site=site)
    app.add_middleware(Guard, names=names, any_address=site.sign_in)
    return app


def _describe_sign_in(app: FastAPI) -> None:
    """Middleware checks the token, so no route declares it. The empty choice is a server on loopback."""
    build = app.openapi

    def openapi() -> dict[str, Any]:
        document = build()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}, {}]
        return document

    app.openapi = openapi  # type: ignore[method-assign]


@asynccontextmanager
async def _background_work(app: FastAPI) -> AsyncIterator[None]:
    site: Site = app.state.site
    watch = Thread(target=run_monitors, kwargs={"db": site.db, "stop": site.closing}, daemon=True)
    watch.start()
    try:
        yield
    finally:
        site.closing.set()
        await asyncio.to_thread(site.background.finish)
        await asyncio.to_thread(watch.join, GRACE_SECONDS)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
        culprit = " (on a Mac, by the AirPlay Receiver)" if port == 5000 else ""
        raise InputError(
            f"Port {port} is taken{culprit}. Choose another: bickerbench serve --port {port % 65535 + 1}"
        ) from None
    # asyncio sets this only on sockets of its own making. Without it, most answers wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, names: Collection[str] = ()) -> str:
    """Where people find the server. A name for one that listens on loopback is a proxy's, which ends TLS."""
    host, port = listener.getsockname()[:2]
    name = next((one for one in names if not (is_loopback(one) or one in _ANYWHERE)), None)
    if name and is_loopback(host):
        return f"https://{name}"
    host = name or _ANYWHERE.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, site: Site, *, names: Collection[str] = ()) -> None:
        app = create_app(site, names=names)
        compile_templates()
        options = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        super().__init__(options)
        self._site, self._names = site, names

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        for listener in sockets or ():
            note_server(self._site.db, address_of(listener, self._names))
        await super().startup(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._site.closing.set()  # ends the event streams, which the server would wait for
        super().handle_exit(sig, frame)
