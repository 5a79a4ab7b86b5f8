"""HTTP exchanges, over connections that a run's models share."""

import asyncio
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

import webencodings

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.text import LONGEST_READ
from bickerbench._models.faults import TimedOut

if TYPE_CHECKING:
    from ssl import SSLContext

    from aiohttp import (
        ClientHandlerType,
        ClientRequest,
        ClientResponse,
        ClientSession,
        ClientWebSocketResponse,
    )

LARGEST_REPLY = 8 * 2**20
CONNECT_SECONDS = 10

# Given each chunk of a response that is still open, it gives the loop's time at which to stop waiting.
Ending = Callable[[bytes], float | None]


class Response(NamedTuple):
    status: int
    text: str
    headers: Mapping[str, str]


class Unreachable(ProviderFault):
    """No connection could be made."""


class Transport:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.tls = _trusted_in(environment)  # for a private authority or a client certificate
        self._session: ClientSession | None = None
        self._proxies: dict[tuple[str, str], str | None] = {}

    async def send(
        self,
        url: str,
        headers: Mapping[str, str],
        body: str | None,
        seconds: float,
        *,
        method: str = "",
        ending: Ending | None = None,
    ) -> Response:
        """POST, or GET without a body. The deadline is for the whole reply, as padding defeats any other."""
        import aiohttp  # slow to import, and planning or a local run needs none of it

        received, charset = bytearray(), ""
        try:
            async with self._opened().request(
                method or ("GET" if body is None else "POST"),
                url,
                data=None if body is None else body.encode(),
                headers=headers,
                proxy=self._proxy(url),
                timeout=aiohttp.ClientTimeout(total=seconds, sock_connect=CONNECT_SECONDS),
                allow_redirects=False,  # the key must reach no other host
            ) as response:
                charset = response.charset or ""
                await _read(response, received, ending)
                if len(received) <= LARGEST_REPLY:
                    return Response(response.status, _decoded(received, charset), response.headers)
            fault = ProviderFault("error", f"The reply is larger than {LARGEST_REPLY // 2**20} MB.")
        except (TimeoutError, aiohttp.ClientError) as error:
            fault = fault_from(error, url, seconds)
        fault.received = _decoded(received[:LONGEST_READ], charset)
        raise fault

    async def open_socket(self, url: str, headers: Mapping[str, str]) -> "ClientWebSocketResponse | Response":
        """A WebSocket, or the response that refused one."""
        import aiohttp

        try:
            opening = self._opened().ws_connect(
                url, headers=headers, proxy=self._proxy(url), max_msg_size=LARGEST_REPLY
            )
            return await asyncio.wait_for(opening, CONNECT_SECONDS)
        except aiohttp.WSServerHandshakeError as error:
            return Response(error.status, "the WebSocket was refused", error.headers or {})
        except _Redirected as redirect:
            return redirect.response
        except (TimeoutError, aiohttp.ClientError) as error:
            raise fault_from(error, url, CONNECT_SECONDS) from None

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    def _opened(self) -> "ClientSession":
        if self._session is None:
            import aiohttp

            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self.tls or True),
                cookie_jar=aiohttp.DummyCookieJar(),
                middlewares=(_refuse_moved_sockets,),
            )
        return self._session

    def _proxy(self, url: str) -> str | None:
        if (origin := urlsplit(url)[:2]) not in self._proxies:
            self._proxies[origin] = _proxy_for(url)
        return self._proxies[origin]


async def _read(response: "ClientResponse", received: bytearray, ending: Ending | None) -> None:
    try:
        async with asyncio.timeout(None) as lingering:
            while len(received) <= LARGEST_REPLY and (chunk := await response.content.readany()):
                received += chunk
                if ending and not response.content.at_eof():
                    lingering.reschedule(ending(chunk))
    except TimeoutError:
        if lingering.when() is None:
            raise


def _trusted_in(environment: Mapping[str, str]) -> "SSLContext | None":
    """OpenSSL reads the process's own SSL_CERT_FILE, but not one in `.env`."""
    if not (file := environment.get("SSL_CERT_FILE")) or os.environ.get("SSL_CERT_FILE"):
        return None
    import ssl

    context = ssl.create_default_context()
    try:
        context.load_verify_locations(file)
    except OSError:
        raise InputError(f"SSL_CERT_FILE in .env must name a file of PEM certificates, not {file}.") from None
    return context


class _Redirected(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


async def _refuse_moved_sockets(request: "ClientRequest", send: "ClientHandlerType") -> "ClientResponse":
    """aiohttp has no switch that stops a WebSocket's handshake from following a redirect."""
    response = await send(request)
    if 300 <= response.status < 400 and "Upgrade" in request.headers:
        response.close()
        raise _Redirected(Response(response.status, "", response.headers))
    return response


def _proxy_for(url: str) -> str | None:
    """Looked up once, since aiohttp's `trust_env` would do it in a thread for every call."""
    from urllib.request import getproxies, proxy_bypass

    address = urlsplit(url)
    proxy = getproxies().get(address.scheme.replace("ws", "http"))
    if not proxy or address.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(address.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _decoded(body: bytearray, charset: str) -> str:
    text: str = webencodings.decode(bytes(body), webencodings.lookup(charset) or "utf-8")[0]
    return text


def fault_from(error: Exception, url: str, seconds: float) -> ProviderFault:
    """In our own words, because aiohttp's can hold a proxy's password."""
    import aiohttp

    host = urlsplit(url).netloc.rpartition("@")[2]
    if isinstance(error, aiohttp.ClientSSLError) or "ALERT" in str(error.__cause__ or ""):
        return Unreachable(
            "settings",
            f"No secure connection to {host}. Check the address. For a private authority or a client "
            "certificate, give an application `tls`, or put SSL_CERT_FILE=... in .env.",
        )
    if isinstance(error, aiohttp.InvalidURL):
        return Unreachable("settings", f"The address of {host}, or of its proxy, is not valid.")
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return Unreachable("retry", f"Cannot connect to {host} through the proxy.")
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return Unreachable("retry", f"Cannot connect to {host}.")
    if isinstance(error, TimeoutError):
        return TimedOut(host, seconds)
    return ProviderFault("retry", f"The reply from {host} broke off ({type(error).__name__}).")
