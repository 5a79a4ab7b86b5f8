"""A port on which an agent reaches us, and the `traceparent` that says which turn it is working on."""

import re
import secrets
import socket
from typing import TYPE_CHECKING

from bickerbench._core.errors import InputError
from bickerbench._targets.http_settings import Mcp

if TYPE_CHECKING:
    from aiohttp import typedefs, web

LARGEST_BODY = 16 * 2**20  # once it is unpacked
MOST_REMEMBERED = 100_000  # turns that have ended

_TRACEPARENT = re.compile(r"\s*[\da-f]{2}-([\da-f]{32})-", re.IGNORECASE)


def new_traceparent() -> str:
    """It is marked as sampled, so that an agent which records only some traces records this one."""
    return f"00-{secrets.token_hex(16)}-{secrets.token_hex(8)}-01"


def trace_id_in(traceparent: object) -> str:
    return found[1].lower() if (found := _TRACEPARENT.match(str(traceparent))) else ""


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}:{port} ({error.strerror}). Choose another `port`, or stop what has it."
        ) from None


def mcp_address(settings: Mcp, listener: socket.socket) -> str:
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    own = f"http://{host}:{listener.getsockname()[1]}"
    return f"{(settings.url or own).rstrip('/').removesuffix('/mcp')}/mcp"


async def serve(listener: socket.socket, path: str, handler: "typedefs.Handler") -> "web.AppRunner":
    import logging

    from aiohttp import web

    application = web.Application(client_max_size=LARGEST_BODY)
    application.router.add_route("*", path, handler)
    # A malformed request is answered, and needs no traceback in the user's terminal.
    silent = logging.Logger("listener", logging.CRITICAL)
    runner = web.AppRunner(
        application, access_log=None, logger=silent, shutdown_timeout=0.2, handler_cancellation=True
    )
    await runner.setup()
    await web.SockSite(runner, listener, backlog=1024).start()
    return runner
