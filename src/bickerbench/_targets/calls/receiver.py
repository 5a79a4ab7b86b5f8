"""Receiving an agent's spans over OTLP/HTTP, and telling when those of a turn are all in.

Nothing in OTLP says that a trace is complete. So a turn waits for longer than exporters hold a batch, and on
while a span lacks its parent. A tool's span that comes later still makes its turn overdue.
"""

import asyncio
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bickerbench._core.records import Sight
from bickerbench._core.text import LONG_TEXT
from bickerbench._models.calls import clock
from bickerbench._targets.calls.listening import MOST_REMEMBERED, listen, serve, trace_id_in
from bickerbench._targets.calls.spans import Span, sight_of, spans_in
from bickerbench._targets.http_settings import Traces
from bickerbench._targets.paths import decoded

if TYPE_CHECKING:
    from aiohttp import web

MOST_SPANS = 20_000  # of one turn
MOST_TEXT = 32 * 2**20  # characters of its calls' arguments and results
MARGIN = 1.25  # over the longest that a span has taken
POLL_SECONDS = 0.1

_PROTOBUF, _JSON = "application/x-protobuf", "application/json"
_TOO_MUCH = f"A turn had over {MOST_SPANS:,} spans or {MOST_TEXT // 2**20} MB of calls, which is the limit."
_INCOMPLETE = (
    "Some of a turn's spans never arrived. If the exporter is slow, raise `traces.timeout` in a run file."
)
_ADRIFT = (
    "A tool's span started a trace of its own, so it could belong to any turn. Pass OpenTelemetry's "
    "context on to the thread or process that runs the tool."
)
_REFUSED = "An export of spans was too large or could not be read, so some calls may be missing."


@dataclass(slots=True)
class _Turn:
    parent: str  # the span that our `traceparent` names
    spans: dict[str, Span] = field(default_factory=dict)  # so one that is sent twice counts once
    size: int = 0
    replied_at: float | None = None
    lost: str = ""  # why, if spans were

    @property
    def is_whole(self) -> bool:
        known = {self.parent, "", *self.spans}
        return bool(self.spans) and all(one.parent in known or one.is_entry for one in self.spans.values())


class SpanReceiver:
    def __init__(self, settings: Traces) -> None:
        self._settings, self._wait = settings, settings.wait
        self._longest = max(settings.timeout, settings.wait)
        self._turns: dict[str, _Turn] = {}
        self._ended: dict[str, tuple[float, set[str]]] = {}  # each with its reply's time and its tools' spans
        self._has_heard = self._has_heard_others = self._has_given_up = False
        self._runner: web.AppRunner | None = None
        self.overdue: set[str] = set()  # traces that showed a call after their verdict

    async def start(self) -> None:
        self._runner = await serve(
            listen(self._settings.host, self._settings.port), "/v1/traces", self._receive
        )

    async def stop(self) -> None:
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()

    def expect(self, traceparent: str) -> None:
        self._turns[trace_id_in(traceparent)] = _Turn(traceparent.split("-")[2])

    def drop(self, trace: str) -> None:
        del self._turns[trace]

    async def collect(self, trace: str, *, may_have_none: bool) -> Sight:
        """A request that was refused or failed may never have reached the agent."""
        turn = self._turns[trace]
        turn.replied_at = since = clock.now()
        try:
            while (waited := clock.now() - since) < self._longest and (
                self._has_heard or not self._has_given_up
            ):
                if waited >= self._wait and (
                    turn.is_whole or turn.lost or (may_have_none and not turn.spans)
                ):
                    break
                await asyncio.sleep(max(self._wait - waited, 0) or POLL_SECONDS)
            else:
                self._has_given_up = True
        finally:
            del self._turns[trace]
        self._ended[trace] = since, {id for id, one in turn.spans.items() if one.call}
        if len(self._ended) > MOST_REMEMBERED:
            del self._ended[next(iter(self._ended))]
        sight = sight_of(turn.spans.values())
        lack = turn.lost or ("" if turn.is_whole else _INCOMPLETE) if self._has_heard else self._why_silent()
        return replace(sight, unseen=lack or sight.unseen)

    def _why_silent(self) -> str:
        if self._has_heard_others:
            return (
                "Spans arrive, but none belongs to the `traceparent` that was sent. Instrument the agent's "
                "web server too, so that it reads that header."
            )
        return (
            "No span arrived, so its tool calls could not be seen. Have the agent export OTLP over HTTP to "
            f"port {self._settings.port}, at /v1/traces."
        )

    async def _receive(self, request: "web.Request") -> "web.Response":
        from aiohttp import web

        if request.method != "POST":
            raise web.HTTPMethodNotAllowed(request.method, ["POST"])
        if (kind := request.content_type) not in (_PROTOBUF, _JSON):
            raise web.HTTPUnsupportedMediaType(text=f"Send {_PROTOBUF} or {_JSON}.")
        try:
            body = await request.read()
            spans = await asyncio.to_thread(_read, body, kind) if len(body) > LONG_TEXT else _read(body, kind)
        except (ValueError, web.HTTPRequestEntityTooLarge, web.RequestPayloadError) as error:
            for turn in self._turns.values():  # any of which may have had a span in it
                turn.lost = _REFUSED
            raise (
                error if isinstance(error, web.HTTPException) else web.HTTPBadRequest(text="Not OTLP.")
            ) from None
        for span in spans:
            self._take(span)
        return web.Response(body=b"{}" if kind == _JSON else b"", content_type=kind)

    def _take(self, span: Span) -> None:
        replied_at = None
        if turn := self._turns.get(span.trace):
            if span.id not in turn.spans:
                turn.size += len(span.call.arguments) + len(span.call.result or "") if span.call else 0
                if len(turn.spans) < MOST_SPANS and turn.size < MOST_TEXT:
                    turn.spans[span.id], replied_at = span, turn.replied_at
                else:
                    turn.lost = _TOO_MUCH
        elif ended := self._ended.get(span.trace):
            if span.call and span.id not in ended[1]:
                self.overdue.add(span.trace)
                replied_at = ended[0]
        else:
            self._has_heard_others = True
            # Another client's trace starts at the server. One that starts at a tool has lost its context.
            for turn in self._turns.values() if span.call and not span.parent else ():
                turn.lost = _ADRIFT
            return
        self._has_heard = True
        if replied_at is not None:
            self._wait = min(max(self._wait, MARGIN * (clock.now() - replied_at)), self._longest)


def _read(body: bytes, kind: str) -> list[Span]:
    if kind == _JSON:
        if not isinstance(export := decoded(body.decode(errors="replace")), dict):
            raise ValueError
        return list(spans_in(export))
    from google.protobuf.json_format import MessageToDict
    from google.protobuf.message import DecodeError
    from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

    try:
        return list(spans_in(MessageToDict(ExportTraceServiceRequest.FromString(body))))
    except DecodeError:
        raise ValueError from None
