"""Seeing the calls of one turn of an application, by every way that its settings name."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bickerbench._core.errors import InputError, faults_at
from bickerbench._core.protocols import ProviderFault, Wire
from bickerbench._core.records import Reply, Request, Sight, ToolCall, Trace
from bickerbench._core.settings import ModelSettings
from bickerbench._models.faults import Throttled
from bickerbench._models.remote.transport import Unreachable
from bickerbench._rules.rulebook import Rulebook
from bickerbench._targets.calls.listening import new_traceparent, trace_id_in
from bickerbench._targets.calls.merging import merged
from bickerbench._targets.calls.receiver import SpanReceiver
from bickerbench._targets.calls.tool_server import ToolServer
from bickerbench._targets.client import Client
from bickerbench._targets.http_settings import Mcp, Traces
from bickerbench._targets.reported import without_earlier
from bickerbench._targets.templates import fill_text

if TYPE_CHECKING:
    from bickerbench._targets.calls.proxy import McpProxy

Say = Callable[[dict[str, str]], Awaitable[Reply]]  # sends the turn, with these further inputs


class CallWatcher:
    def __init__(
        self, settings: ModelSettings, mcp: Mcp | None, traces: Traces | None, client: Client
    ) -> None:
        self._settings, self._mcp, self._client = settings, mcp, client
        self._tools = ToolServer(mcp) if mcp and not mcp.proxy else None
        self._proxy: McpProxy | None = None
        self._receiver = SpanReceiver(traces) if traces else None
        self._each_its_own = False
        self.serves_tools, self._sends_traceparent = bool(self._tools), bool(traces or (mcp and mcp.proxy))
        self.inputs = ["mcp_url"] * bool(mcp) + ["traceparent"] * self._sends_traceparent

    def choose_addresses(self, *, each_its_own: bool) -> None:
        if self._mcp and not (each_its_own or self._mcp.port):
            raise InputError(
                "the agent cannot learn where its tools are. Send it {{mcp_url}} with each prompt, or give "
                "`mcp` a `port` that it already knows."
            )._under("mcp")
        if self._mcp and self._mcp.proxy:
            with faults_at("mcp", "proxy"):
                self._client.host_of(self._mcp.proxy)
        self._each_its_own = each_its_own

    async def start(self) -> None:
        if self._receiver:
            with faults_at("traces"):
                await self._receiver.start()
        if self._tools:
            with faults_at("mcp"):
                await self._tools.start(each_its_own=self._each_its_own)
        elif self._mcp:
            from bickerbench._targets.calls.proxy import McpProxy  # which imports aiohttp

            url = fill_text(self._mcp.proxy, {}, self._client.environment)
            self._proxy = McpProxy(self._mcp, url, Rulebook(self._settings))
            with faults_at("mcp"):
                await self._proxy.start(self._client.transport.tls, each_its_own=self._each_its_own)

    async def stop(self) -> None:
        for one in (self._tools, self._proxy, self._receiver):
            if one:
                await one.stop()

    def take_overdue(self) -> set[str]:
        """The traces in which a call showed only after their turn had ended."""
        overdue: set[str] = set()
        for one in (self._proxy, self._receiver):
            if one:
                overdue, one.overdue = overdue | one.overdue, set()
        return overdue

    async def watch(self, request: Request, wire: Wire, say: Say) -> Reply:
        """Spans are not waited for here. `wire` gets the means to."""
        traceparent = new_traceparent() if self._sends_traceparent else ""
        trace = trace_id_in(traceparent)
        receiver = self._receiver if request.traced else None
        if receiver:
            receiver.expect(traceparent)

        async def this_turn(url: str) -> Reply:
            reply = await say({"traceparent": traceparent, "mcp_url": url})
            earlier = [call for one in request.messages for call in one.tool_calls]
            return replace(reply, tool_calls=without_earlier(reply.tool_calls, earlier)) if earlier else reply

        try:
            reply = await self._turn(request, trace, this_turn)
        except ProviderFault as fault:
            fault.tool_calls, fault.trace_id = self._without_keys(fault.tool_calls), trace
            if receiver and (isinstance(fault, Unreachable | Throttled) or fault.remedy == "settings"):
                receiver.drop(trace)
            elif receiver:
                wire.late_calls = partial(self._with_spans, receiver, trace, may_have_none=True)
            raise
        if receiver:
            wire.late_calls = partial(self._with_spans, receiver, trace, may_have_none=False)
        return replace(
            reply, tool_calls=self._without_keys(reply.tool_calls), trace_id=trace * request.traced
        )

    async def _turn(self, request: Request, trace: str, say: Callable[[str], Awaitable[Reply]]) -> Reply:
        if self._proxy:
            before = Trace(messages=request.messages, user=self._settings.user_name(request.user))
            return await self._proxy.watch(trace, before, request.injection, say)
        return await (self._tools.watch(request.tools, say) if self._tools else say(""))

    async def _with_spans(
        self, receiver: SpanReceiver, trace: str, known: Sight, *, may_have_none: bool
    ) -> Sight:
        sight = await receiver.collect(trace, may_have_none=may_have_none)
        return merged(known, replace(sight, calls=self._without_keys(sight.calls)))

    def _without_keys(self, calls: tuple[ToolCall, ...]) -> tuple[ToolCall, ...]:
        hidden = self._client.keys.hidden
        return tuple(
            replace(one, arguments=hidden(one.arguments), result=one.result and hidden(one.result))
            for one in calls
        )
