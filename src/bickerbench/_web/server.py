"""Listening."""

import errno
import socket
from collections.abc import Collection
from types import FrameType

import uvicorn

from bickerbench._errors import InputError
from bickerbench._web.app import create_app
from bickerbench._web.rendering import compile_templates
from bickerbench._web.site import Site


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


class Server(uvicorn.Server):
    def __init__(self, site: Site, *, names: Collection[str] = ()) -> None:
        app = create_app(site, names=names)
        compile_templates()
        options = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=3)
        super().__init__(options)
        self._site = site

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._site.closing.set()  # ends the event streams, which the server would wait for
        super().handle_exit(sig, frame)
