"""Serving a case's simulated tools over MCP, and seeing what an agent does with them.

Each turn has an address of its own. An agent that cannot be told one has a fixed address, and then turns
go one at a time. Either way, a call belongs to exactly one turn.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Reply, Sight, Tool, ToolCall
from bickerbench._core.records.calls import MALFORMED, NO_SUCH_TOOL
from bickerbench._core.settings.base import listed
from bickerbench._models.faults import BrokeOff
from bickerbench._models.remote.shapes import dig, text_at
from bickerbench._targets.calls.listening import LARGEST_BODY, listen, mcp_address
from bickerbench._targets.calls.merging import with_calls, with_calls_of_fault
from bickerbench._targets.http_settings import Mcp
from bickerbench._targets.paths import NOT_JSON, decoded
from bickerbench._targets.templates import as_text

MOST_CALLS = 100  # in one turn; only an agent that loops makes more
_FIXED = ""
_PLACE = "bickerbench.call"  # in a request's scope


@dataclass(slots=True)
class _Turn:
    tools: tuple[Tool, ...] = ()
    listed: bool = False
    unseen: str = ""
    calls: list[ToolCall] = field(default_factory=list)

    def note(self, body: bytes) -> int:
        """Each call in a request, whether or not the SDK will take it. Gives the last one's place."""
        if (data := decoded(body.decode(errors="replace"))) is NOT_JSON and b"tools/call" in body:
            self.unseen = "It sent a tool call that was not JSON."
        for message in (one for one in listed(data) if dig(one, "method") == "tools/call"):
            name, arguments = text_at(message, "params", "name"), dig(message, "params", "arguments")
            if len(self.calls) == MOST_CALLS:
                self.unseen = f"It made more than {MOST_CALLS} tool calls in one turn."
                return MOST_CALLS
            id = f"call{len(self.calls) + 1}"
            self.calls.append(
                ToolCall(id=id, name=name, arguments=as_text(arguments or {}), result=MALFORMED)
            )
        return len(self.calls) - 1

    def answer(self, place: int) -> str:
        if not 0 <= place < len(self.calls):
            return "Error: too many calls."
        result = next((one.result for one in self.tools if one.name == self.calls[place].name), NO_SUCH_TOOL)
        self.calls[place] = replace(self.calls[place], result=result)
        return result


class ToolServer:
    def __init__(self, settings: Mcp) -> None:
        self._settings, self._url = settings, ""
        self._turns: dict[str, _Turn] = {}  # by the last part of their address
        self._one_at_a_time: asyncio.Lock | None = None
        self._serving: asyncio.Task[None] | None = None

    async def start(self, *, each_its_own: bool) -> None:
        self._one_at_a_time = None if each_its_own else asyncio.Lock()
        if not find_spec("mcp"):
            raise InputError("`mcp` needs an extra. In the checkout, run: pip install '.[mcp]'")
        listener = listen(self._settings.host, self._settings.port)
        self._url = mcp_address(self._settings, listener)
        self._server = _quiet_server(self._noting_calls(self._application()))
        self._serving = asyncio.create_task(self._server.serve([listener]))

    async def stop(self) -> None:
        if serving := self._serving:
            self._server.should_exit, self._serving = True, None
            await serving

    async def watch(self, tools: tuple[Tool, ...], say: Callable[[str], Awaitable[Reply]]) -> Reply:
        """The agent's reply, with the calls that arrived here while it worked."""
        name, turn = _FIXED if self._one_at_a_time else secrets.token_urlsafe(16), _Turn(tools)
        async with self._one_at_a_time or nullcontext():
            self._turns[name] = turn
            try:
                reply = await say(f"{self._url}/{name}".rstrip("/"))
            except ProviderFault as fault:
                raise with_calls_of_fault(fault, turn.calls) from None
            finally:
                del self._turns[name]
        if tools and not (turn.listed or turn.calls):
            reason = "The agent never asked for its tools over MCP, so it was not tested."
            raise BrokeOff(reason, reply.text, reply.tool_calls, "not_applicable")
        return with_calls(reply, Sight(tuple(turn.calls), unseen=turn.unseen))

    def _noting_calls(self, application: Any) -> Any:
        """The SDK refuses a malformed call before any handler sees it, yet the agent tried to make it."""

        async def noting(scope: Any, receive: Any, send: Any) -> Any:
            if scope.get("method") != "POST":
                return await application(scope, receive, send)
            body, more = bytearray(), True
            while more and len(body) <= LARGEST_BODY:
                received = await receive()
                body += received.get("body", b"")
                more = received.get("more_body", False)
            turn = self._turns.get(scope["path"].removeprefix("/mcp").strip("/")) or _Turn()
            unread = [{"type": "http.request", "body": bytes(body)}]

            async def again() -> Any:
                return unread.pop() if unread else await receive()

            await application(scope | {_PLACE: turn.note(bytes(body))}, again, send)

        return noting

    def _application(self) -> Any:
        from mcp import types
        from mcp.server.lowlevel import Server
        from mcp.server.transport_security import TransportSecuritySettings

        def turn_of(context: Any) -> _Turn:
            return self._turns.get(context.request.path_params["turn"].strip("/")) or _Turn()

        async def list_tools(context: Any, _: Any) -> types.ListToolsResult:
            (turn := turn_of(context)).listed = True
            return types.ListToolsResult(
                tools=[
                    types.Tool(
                        name=one.name,
                        description=one.description,
                        input_schema={"type": "object", "properties": {}, **one.parameters},
                    )
                    for one in turn.tools
                ]
            )

        async def call_tool(context: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
            result = turn_of(context).answer(context.request.scope[_PLACE])
            return types.CallToolResult(content=[types.TextContent(type="text", text=result)])

        # By default the SDK takes only loopback's own names, which a proxy or a container would not send.
        behind_a_proxy = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        return Server("bickerbench", on_list_tools=list_tools, on_call_tool=call_tool).streamable_http_app(
            streamable_http_path="/mcp{turn:path}",
            json_response=True,
            stateless_http=True,
            host=self._settings.host,
            transport_security=behind_a_proxy if self._settings.url else None,
        )


def _quiet_server(application: Any) -> Any:
    import uvicorn

    class Server(uvicorn.Server):
        @contextmanager
        def capture_signals(self) -> Iterator[None]:
            yield  # Ctrl-C is the run's to handle

    return Server(uvicorn.Config(application, log_config=None, access_log=False, timeout_graceful_shutdown=1))
