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
from bickerbench._targets.protocols.by_paths import ByPaths, text_of
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.responses import Response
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
    client: Client,
    reader: Reader,
    socket: "Socket",
    request: Filled,
    wire: Wire,
    *,
    is_new: bool,
) -> Response:
    import aiohttp

    pieces: list[Piece] = []
    http = reader.http
    try:
        if is_new and http.hello:
            await socket.send_str(json.dumps(fill_json(http.hello, request.inputs, client.environment)))
        await socket.send_str(str(request.inputs["prompt"]) if request.body is None else request.body)
        await _receive(client, reader, socket, pieces)
    except (TimeoutError, aiohttp.ClientError, ConnectionError) as error:
        raise reader.with_partial(transport.fault_from(error, request.url, client.timeout), pieces) from None
    except ProviderFault as fault:
        raise reader.with_partial(fault, pieces) from None
    finally:
        wire.response = client.keys.hidden("\n".join(one.raw for one in pieces))
    return Response(pieces)


async def _receive(client: Client, reader: Reader, socket: "Socket", pieces: list[Piece]) -> None:
    from aiohttp import WSMsgType

    http, deadline, size, has_text = reader.http, clock.now() + client.timeout, 0, False
    silent_at = deadline
    while (left := min(silent_at, deadline) - clock.now()) > 0:
        try:
            message = await socket.receive(left)
        except TimeoutError:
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
        if piece.is_idle and not (http.done and meets(piece.fields, http.done)):
            continue  # a heartbeat is no speech, so the silence goes on
        if isinstance(reader, ByPaths):
            has_text = has_text or (bool(text_of(piece, http.reply)) and not piece.is_aside)
            is_last = piece.is_error or (
                meets(piece.fields, http.done) if http.done else has_text and piece.is_end
            )
        else:
            is_last, has_text = reader.wait_after(piece) is not None, bool(reader.parts)
        if is_last:
            return
        ends_in_silence = has_text and not http.done and not reader.marks_its_end
        silent_at = clock.now() + http.quiet if ends_in_silence else deadline
    if silent_at < deadline:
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
