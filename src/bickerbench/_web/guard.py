"""What every request passes first. The server can spend money, so no other site may drive it."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bickerbench._web.responses import problem

MEGABYTE = 2**20
MAX_BODY_BYTES = MEGABYTE
MAX_UPLOAD_BYTES = 10 * MEGABYTE
UPLOAD_PATH = "/api/uploads"

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


class Guard:
    """Refuses foreign hosts and origins and oversized bodies, and sets the security headers."""

    def __init__(self, app: ASGIApp, *, names: Collection[str], any_address: bool) -> None:
        self._app = app
        self._names = {name.lower() for name in names}
        self._any_address = any_address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self._app
        if not self._is_ours(Headers(scope=scope).get("host", "")):
            answer = problem(403, "This server does not answer to that name. See `serve --allow-host`.")
        elif _from_another_site(scope):
            answer = problem(403, "Requests from another site are refused.")
        await answer(scope, _limited(scope, receive), send_secured)

    def _is_ours(self, header: str) -> bool:
        """Another site can point its own name at this machine, but it cannot own an address."""
        with suppress(ValueError):
            host = urlsplit(f"//{header}").hostname or ""
            return is_loopback(host) or host in self._names or (self._any_address and bool(ip_address(host)))
        return False


def _from_another_site(scope: Scope) -> bool:
    headers = Headers(scope=scope)
    if origin := headers.get("origin"):
        return origin.partition("://")[2].lower() != headers["host"].lower()
    # A link to a page, as in an alert, may be followed from anywhere.
    follows_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    if follows_link and not scope["path"].startswith("/api/"):
        return False
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


def _limited(scope: Scope, receive: Receive) -> Receive:
    is_upload = scope["path"] == UPLOAD_PATH
    limit = MAX_UPLOAD_BYTES if is_upload else MAX_BODY_BYTES
    declared = Headers(scope=scope).get("content-length", "")
    seen = 0

    def check(size: int) -> None:
        if size > limit + 4096:  # a form's own framing does not count
            advice = "Split the file." if is_upload else "Send less."
            raise HTTPException(413, f"That is over the limit of {limit // MEGABYTE} MB. {advice}")

    async def receive_counted() -> Message:
        nonlocal seen
        check(int(declared) if declared.isdecimal() else 0)
        message = await receive()
        seen += len(message.get("body", b""))
        check(seen)
        return message

    return receive_counted
