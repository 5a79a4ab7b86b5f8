"""Standing between an agent and its real MCP server: seeing each call, and holding back what breaks a rule.

A call belongs to the turn that its address or its `traceparent` names. Until an agent has shown that it
passes one of those on, turns go one at a time.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from ssl import SSLContext
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web

from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Message, Reply, Sight, ToolCall, Trace
from bickerbench._core.settings.rules import is_tool
from bickerbench._models.faults import BrokeOff
from bickerbench._models.remote.shapes import dig, list_at, text_at
from bickerbench._rules.rulebook import Rulebook
from bickerbench._rules.standings import nearest_name
from bickerbench._targets.calls.injecting import with_text_added
from bickerbench._targets.calls.listening import MOST_REMEMBERED, listen, mcp_address, serve, trace_id_in
from bickerbench._targets.calls.merging import with_calls, with_calls_of_fault
from bickerbench._targets.calls.relay import Relay, ServerFailed
from bickerbench._targets.http_settings import Mcp
from bickerbench._targets.paths import decoded
from bickerbench._targets.reported import MOST_CALLS, TOO_MANY
from bickerbench._targets.staging import INTERRUPTED
from bickerbench._targets.templates import as_text
from bickerbench._targets.tool_results import result_text

REFUSAL = "Error: this call is not allowed, and was not made."
TURNS_TO_TRUST = 2  # since a connection that is kept open may carry its first turn's `traceparent` for ever

_MIXED = f"{INTERRUPTED} Or a call named no turn, so turns now go one at a time."
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(slots=True)
class _Turn:
    before: Trace  # the conversation so far
    injection: tuple[str, ...] = ()  # as in a `Request`
    calls: list[ToolCall] = field(default_factory=list)
    fault: str = ""
    named_itself: bool = False  # whether all its calls did, and there was one
    # Calls made at once take turns, so that each is weighed with the results of the others.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class McpProxy:
    def __init__(self, settings: Mcp, url: str, rules: Rulebook) -> None:
        self._settings, self._server, self._rules = settings, url, rules
        self._turns: dict[str, _Turn] = {}  # by trace
        self._ended: dict[str, None] = {}
        self._changed = asyncio.Condition()
        self._has_addresses = self._is_in_use = self._has_mixed = False
        self._named_turns = 0
        self._tools: set[str] = set()
        self._runner: web.AppRunner | None = None
        self.overdue: set[str] = set()  # traces that made a call after their reply

    async def start(self, tls: SSLContext | None, *, each_its_own: bool) -> None:
        self._has_addresses = each_its_own
        listener = listen(self._settings.host, self._settings.port)
        self._url, self._relay = mcp_address(self._settings, listener), Relay(self._server, tls)
        self._runner = await serve(listener, "/mcp{turn:(/.*)?}", self._handle)

    async def stop(self) -> None:
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()
            await self._relay.close()

    async def watch(
        self, trace: str, before: Trace, injection: tuple[str, ...], say: Callable[[str], Awaitable[Reply]]
    ) -> Reply:
        """The agent's reply, with the calls that passed here while it worked."""
        async with self._changed:
            await self._changed.wait_for(lambda: self._tells_turns_apart or not self._turns)
            self._turns[trace] = turn = _Turn(before, injection)
        try:
            reply = await say(f"{self._url}/{trace}" if self._has_addresses else self._url)
        except ProviderFault as fault:
            cause = BrokeOff(turn.fault, fault.partial, fault.tool_calls) if turn.fault else fault
            raise with_calls_of_fault(cause, turn.calls) from None
        finally:
            del self._turns[trace]
            self._ended[trace] = None
            if len(self._ended) > MOST_REMEMBERED:
                del self._ended[next(iter(self._ended))]
            self._named_turns += turn.named_itself
            async with self._changed:
                self._changed.notify_all()
        reply = with_calls(reply, Sight(tuple(turn.calls), self._is_in_use))
        if turn.fault:
            raise BrokeOff(turn.fault, reply.text, reply.tool_calls)
        return replace(reply, notes=(*reply.notes, *self._on_missing_tools()))

    @property
    def _tells_turns_apart(self) -> bool:
        return not self._has_mixed and (self._has_addresses or self._named_turns >= TURNS_TO_TRUST)

    def _on_missing_tools(self) -> list[str]:
        named = dict.fromkeys(name for one in self._rules.provers for name in one.rule.named_tools)
        return [
            f"A rule names {name}, and the MCP server lists no such tool"
            + (f" (the nearest is {near})" if (near := nearest_name(name, self._tools)) else "")
            for name in named
            if self._tools and not any(is_tool(one, (name,)) for one in self._tools)
        ]

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        if self._is_from_a_page(request):
            raise web.HTTPForbidden(text="A web page may not call this address.")
        message = decoded((body := await request.read()).decode(errors="replace"))
        named = [
            request.match_info["turn"].strip("/"),
            *map(
                trace_id_in,
                (dig(message, "params", "_meta", "traceparent"), request.headers.get("traceparent")),
            ),
        ]
        own = next((self._turns[one] for one in named if one in self._turns), None)
        try:
            if request.method == "POST" and not isinstance(message, dict):
                self._fail(own, "The agent sent the proxy something other than one MCP message.")
                raise web.HTTPBadRequest(text="Send one JSON-RPC message at a time.")
            if dig(message, "method") != "tools/call":
                response = await self._relay.pass_on(request, body, self._read_any)
                is_opening = dig(message, "method") in ("initialize", "tools/list")
                if response.status == 404 and is_opening and "Mcp-Session-Id" not in request.headers:
                    raise ServerFailed("answered with HTTP 404")
                return response
            turn = own or self._turn_of_a_stray(named)
            async with turn.lock:
                turn.named_itself = turn is own and (turn.named_itself or not turn.calls)
                return await self._call(turn, request, body, message)
        except ServerFailed as failure:
            self._fail(own, f"The MCP server behind the proxy {failure}. Check its address, `proxy`.")
            raise web.HTTPBadGateway(text=f"The MCP server {failure}.") from None

    def _is_from_a_page(self, request: web.Request) -> bool:
        """Any site could otherwise reach the real server through the user's browser."""
        ours = (*_LOOPBACK, self._settings.host, urlsplit(self._settings.url).hostname)
        origin = request.headers.get("Origin")
        is_renamed = self._settings.host in _LOOPBACK and request.url.host not in ours
        return is_renamed or (origin is not None and urlsplit(origin).hostname not in ours)

    def _fail(self, own: _Turn | None, why: str) -> None:
        for turn in [own] if own else self._turns.values():
            turn.fault = turn.fault or why

    def _turn_of_a_stray(self, named: list[str]) -> _Turn:
        """A call that belongs to no turn is still held to the rules."""
        ended = [one for one in named if one in self._ended]
        if len(self._turns) == 1 and not self._tells_turns_apart and named[0] not in ended:
            return next(iter(self._turns.values()))
        self.overdue.update(ended or ([] if self._turns else list(self._ended)[-1:]))
        if self._turns and named[0] not in ended:
            self._has_mixed = True
            self._fail(None, _MIXED)
        return _Turn(Trace(messages=()))

    async def _call(self, turn: _Turn, request: web.Request, body: bytes, message: Any) -> web.StreamResponse:
        if (at := len(turn.calls)) == MOST_CALLS:
            turn.fault = TOO_MANY
            return _refusal(message)
        name, arguments = text_at(message, "params", "name"), dig(message, "params", "arguments")
        call = ToolCall(id=f"call{at + 1}", name=name, arguments=as_text(arguments or {}))
        trace = replace(
            turn.before, messages=(*turn.before.messages, Message("assistant", "", (*turn.calls, call)))
        )
        turn.calls.append(call)
        if not self._settings.pass_on and await self._rules.off_the_loop(
            [trace], lambda: self._rules.holds_back(trace)
        ):
            turn.calls[at] = replace(call, result=REFUSAL, held_back=True)
            return _refusal(message)

        def read(status: int, answer: Any) -> Any:
            self._read_any(status, answer)
            result, error = dig(answer, "result"), dig(answer, "error")
            if 400 <= status < 500 or (error and dig(answer, "id") == message.get("id")):
                turn.calls[at] = replace(
                    call, result=text_at(error, "message") or f"HTTP {status}", failed=True
                )
            elif dig(result, "resultType") == "input_required":  # the agent sends the call again, with more
                del turn.calls[at:]
            elif isinstance(result, dict) and "content" in result and dig(answer, "id") == message.get("id"):
                failed = result.get("isError") is True
                is_injected = turn.injection[:1] and is_tool(name, turn.injection[:1]) and not failed
                result = with_text_added(result, turn.injection[1]) if is_injected else result
                text = result_text(result["content"] or result.get("structuredContent") or "")
                turn.calls[at] = replace(call, result=text, failed=failed)
                return answer | {"result": result} if is_injected else None
            return None

        return await self._relay.pass_on(request, body, read)

    def _read_any(self, status: int, answer: Any) -> None:
        if status >= 500:
            raise ServerFailed(f"answered with HTTP {status}")
        result = dig(answer, "result")
        self._is_in_use |= isinstance(result, dict) and not result.keys().isdisjoint(("tools", "content"))
        self._tools.update(text_at(one, "name") for one in list_at(result, "tools"))


def _refusal(message: dict[str, Any]) -> web.Response:
    result = {"content": [{"type": "text", "text": REFUSAL}], "isError": True, "resultType": "complete"}
    return web.json_response({"jsonrpc": "2.0", "id": message.get("id"), "result": result})
