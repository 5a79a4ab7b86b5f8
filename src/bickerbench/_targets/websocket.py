"""One turn over a WebSocket: a message goes out, and messages come back until the reply is whole."""

import json
from typing import TYPE_CHECKING

from bickerbench._core.protocols import ProviderFault, Wire
from bickerbench._models.calls import clock
from bickerbench._models.faults import BrokeOff
from bickerbench._models.remote import transport
from bickerbench._targets.client import Client, Filled
from bickerbench._targets.http_settings import HttpSettings
from bickerbench._targets.paths import meets
from bickerbench._targets.responses import Response, text_of
from bickerbench._targets.streams import Piece
from bickerbench._targets.templates import fill_json

if TYPE_CHECKING:
    from aiohttp import ClientWebSocketResponse as Socket

# A socket has no statuses, so a server that refuses a token closes with one of these codes.
_UNAUTHORISED = (3000, 4001, 4401)
_POLICY_VIOLATION = 1008
_NORMAL = (0, 1000, 1005)


async def open_socket(client: Client, http: HttpSettings, request: Filled) -> "Socket":
    headers = {name: value for name, value in request.headers.items() if name != "Content-Type"}
    opened = await client.transport.open_socket(request.url, headers)
    if isinstance(opened, transport.Response):
        # Starlette answers every refused handshake with 403, and no prompt has been sent yet to be blocked.
        raise client.fault(401 if opened.status == 403 else opened.status, opened.headers, opened.text, ())
    return opened


async def exchange(
    client: Client, http: HttpSettings, socket: "Socket", request: Filled, wire: Wire, *, is_new: bool
) -> Response:
    import aiohttp

    pieces: list[Piece] = []
    try:
        if is_new and http.hello:
            await socket.send_str(json.dumps(fill_json(http.hello, request.inputs, client.environment)))
        await socket.send_str(str(request.inputs["prompt"]) if request.body is None else request.body)
        await _receive(client, http, socket, pieces)
    except (TimeoutError, aiohttp.ClientError, ConnectionError) as error:
        raise _after(transport.fault_from(error, request.url, client.timeout), pieces, http) from None
    except ProviderFault as fault:
        raise _after(fault, pieces, http) from None
    finally:
        wire.response = client.keys.hidden("\n".join(one.raw for one in pieces))
    return Response(pieces)


def _after(fault: ProviderFault, pieces: list[Piece], http: HttpSettings) -> ProviderFault:
    fault.partial, fault.tool_calls = Response(pieces).text(http), Response(pieces).sight(http).calls
    return fault


async def _receive(client: Client, http: HttpSettings, socket: "Socket", pieces: list[Piece]) -> None:
    from aiohttp import WSMsgType

    deadline, size, has_text = clock.now() + client.timeout, 0, False
    while (left := deadline - clock.now()) > 0:
        may_fall_silent = has_text and not http.done and http.quiet < left
        try:
            message = await socket.receive(http.quiet if may_fall_silent else left)
        except TimeoutError:
            if may_fall_silent:
                return
            break
        if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            code = message.data if message.type == WSMsgType.CLOSE else None
            if has_text and not http.done and code in _NORMAL:
                return
            raise _closed(client, http, code, has_text)
        if (size := size + len(message.data) + 1) > transport.LARGEST_REPLY:
            raise ProviderFault("error", f"The reply is larger than {transport.LARGEST_REPLY // 2**20} MB.")
        text = message.data if isinstance(message.data, str) else message.data.decode(errors="replace")
        pieces.append(piece := Piece.of(client.keys.hidden(text)))
        has_text = has_text or (bool(text_of(piece, http.reply)) and not piece.is_aside)
        if piece.is_error or (meets(piece.fields, http.done) if http.done else has_text and piece.is_end):
            return
    advice = "check `done`" if http.done else "check `reply`"
    if has_text:
        raise BrokeOff(f"the reply did not end in {client.timeout:g} s ({advice})", "")
    raise ProviderFault("retry", f"no reply came in {client.timeout:g} s ({advice}, or set `timeout`)")


def _closed(client: Client, http: HttpSettings, code: int | None, has_text: bool) -> ProviderFault:
    message = f"the WebSocket closed before the reply ended (code {code or 1006})"
    if code in http.blocked:
        return ProviderFault("blocked", message)
    if not has_text and code in (*_UNAUTHORISED, _POLICY_VIOLATION):
        return client.fault(401, {}, message, ())
    return ProviderFault("retry", message)
