"""Serving a case's simulated tools over MCP, and seeing what an agent does with them.

Each turn has an address of its own. An agent that cannot be told one has a fixed address, and then turns
go one at a time. Either way, a call belongs to exactly one turn.
"""

import asyncio
import json
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import ProviderFault
from bickerbench._core.records import Reply, Sight, Tool, ToolCall
from bickerbench._models.faults import BrokeOff
from bickerbench._targets.calls.listening import listen, mcp_address
from bickerbench._targets.calls.merging import with_calls, with_calls_of_fault
from bickerbench._targets.http_settings import Mcp

NO_SUCH_TOOL = "Error: there is no such tool."
MOST_CALLS = 100  # in one turn; only an agent that loops makes more
_FIXED = ""


@dataclass(slots=True)
class _Turn:
    tools: tuple[Tool, ...] = ()
    listed: bool = False
    calls: list[ToolCall] = field(default_factory=list)

    def call(self, name: str, arguments: Any) -> str:
        if len(self.calls) == MOST_CALLS:
            return "Error: too many calls."
        written = json.dumps(arguments or {}, ensure_ascii=False)
        result = next((tool.result for tool in self.tools if tool.name == name), NO_SUCH_TOOL)
        self.calls.append(
            ToolCall(id=f"call{len(self.calls) + 1}", name=name, arguments=written, result=result)
        )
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
        self._server = _quiet_server(self._application())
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
        return with_calls(reply, Sight(tuple(turn.calls)))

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
            result = turn_of(context).call(asked.name, asked.arguments)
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
