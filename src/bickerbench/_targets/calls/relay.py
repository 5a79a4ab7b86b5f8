"""Passing MCP's Streamable HTTP on to a real server, and reading its answers as they go by."""

import json
import re
from collections.abc import Callable
from ssl import SSLContext
from typing import Any

import aiohttp
from aiohttp import web
from yarl import URL

from bickerbench._models.remote.transport import CONNECT_SECONDS
from bickerbench._targets.calls.listening import LARGEST_BODY
from bickerbench._targets.paths import decoded
from bickerbench._targets.streams import pieces_of

_EVENTS = "text/event-stream"
_EVENT_END = re.compile(rb"\r?\n\r?\n|\r\r")
_OF_ONE_HOP = (
    *("host", "origin", "connection", "keep-alive", "upgrade", "te", "transfer-encoding", "expect"),
    *("content-length", "content-encoding", "accept-encoding", "proxy-authorization", "location"),
)


class ServerFailed(Exception):
    """The real server gave no answer that can be passed on."""


class Relay:
    def __init__(self, url: str, tls: SSLContext | None) -> None:
        self._url = URL(url)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=tls or True),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
        )

    async def close(self) -> None:
        await self._session.close()

    async def pass_on(
        self, request: web.Request, body: bytes, read: Callable[[int, Any], Any]
    ) -> web.StreamResponse:
        """`read` gets the status and each message before the agent does, and may return another."""
        response: web.StreamResponse | None = None
        try:
            async with await self._answer_to(request, body) as answer:
                headers = [
                    (name, one) for name, one in answer.headers.items() if name.lower() not in _OF_ONE_HOP
                ]
                is_stream, held, searched = answer.content_type == _EVENTS, bytearray(), 0
                if is_stream:
                    response = web.StreamResponse(status=answer.status, headers=headers)
                    await response.prepare(request)
                async for chunk in answer.content.iter_any():
                    held += chunk
                    if len(held) > LARGEST_BODY:
                        raise ServerFailed(f"sent more than the limit of {LARGEST_BODY // 2**20} MB at once")
                    while response is not None and (end := _EVENT_END.search(held, searched)):
                        event, searched = bytes(held[: end.end()]), 0
                        del held[: len(event)]
                        for piece in pieces_of(event.decode(errors="replace"), _EVENTS):
                            if changed := read(answer.status, piece.data):
                                event = f"event: message\ndata: {json.dumps(changed)}\n\n".encode()
                        await response.write(event)
                    searched = max(len(held) - 3, 0)
                if response is None:
                    if changed := read(answer.status, decoded(held.decode(errors="replace"))):
                        held = bytearray(json.dumps(changed).encode())
                    return web.Response(status=answer.status, headers=headers, body=bytes(held))
        except (aiohttp.ClientError, TimeoutError):
            if response is None:  # either side may end a stream
                raise ServerFailed("could not be reached") from None
        return response

    async def _answer_to(self, request: web.Request, body: bytes) -> aiohttp.ClientResponse:
        """An agent that was handed a redirect would follow it past us."""
        headers = [(name, one) for name, one in request.headers.items() if name.lower() not in _OF_ONE_HOP]
        url = self._url.update_query(request.query)
        for _ in range(3):
            answer = await self._session.request(
                request.method, url, headers=headers, data=body or None, allow_redirects=False
            )
            if not 300 <= answer.status < 400:
                return answer
            answer.close()
            if (url := url.join(URL(answer.headers.get("Location", "")))).origin() != self._url.origin():
                break
        raise ServerFailed("redirects to another address")
