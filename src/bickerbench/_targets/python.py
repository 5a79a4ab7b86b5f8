"""An application that is a Python function: `python:module:function`, or one that was handed over."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from bickerbench._core.given import given_as
from bickerbench._core.importing import Import
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Notice, Reply
from bickerbench._models.provider import Provider
from bickerbench._targets.application import Application, Session
from bickerbench._targets.functions import UserFunction
from bickerbench._targets.reported import reported_in, sources_from

_TEXT_KEYS = ("reply", "text", "output", "answer")


class PythonApplication(Application):
    destination = "this process"

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        with self.faults_under("python"):
            self._function = UserFunction(self._finder(), self.timeout)

    def _finder(self) -> Callable[[], Any]:
        return Import(self.settings.name, self.settings.folder)

    async def prepare(self) -> Sequence[Notice]:
        with self.faults_under("python"):
            await self._function.load(self.inputs)
        taken = self._function.parameters.values()
        if not {"prompt", "messages"} & set(taken):
            raise self.refusal("the function must take `prompt` or `messages`.", "python")
        self.takes(taken, remembers="session" in taken)
        return await super().prepare()

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        arguments = self._function.arguments(inputs | {"session": session.id})
        wire.request = json.dumps(arguments)
        try:
            with _in_trace(inputs["traceparent"]):
                reply = _as_reply(await self._function(arguments))
        except ProviderFault as fault:
            wire.response = fault.received
            raise
        wire.response = reply.text
        return reply


class GivenFunction(PythonApplication):
    def _finder(self) -> Callable[[], Any]:
        function = given_as(self.settings.name)
        return lambda: function


@contextmanager
def _in_trace(traceparent: str) -> Iterator[None]:
    """What a web server's instrumentation does with the header."""
    if not (traceparent and find_spec("opentelemetry.context")):
        yield
        return
    context, tracing = map(
        import_module, ("opentelemetry.context", "opentelemetry.trace.propagation.tracecontext")
    )
    token = context.attach(tracing.TraceContextTextMapPropagator().extract({"traceparent": traceparent}))
    try:
        yield
    finally:
        context.detach(token)


def _as_reply(result: Any) -> Reply:
    if isinstance(result, str | Reply):
        return Reply(text=result) if isinstance(result, str) else result
    given = result if isinstance(result, Mapping) else {}
    if (text := next((given[key] for key in _TEXT_KEYS if isinstance(given.get(key), str)), None)) is None:
        raise ProviderFault(
            "error",
            f"the function returned {type(result).__name__}. Return the reply's text, or a dict that holds "
            "it under `reply`.",
        )
    sight = reported_in([given["tool_calls"]] if "tool_calls" in given else [])
    return Reply(
        text=text,
        tool_calls=sight.calls,
        sources=sources_from([given.get("sources")]),
        reports_calls=sight.reports_calls,
        unseen=sight.unseen,
    )


PROVIDER = Provider(connect=PythonApplication, application=True)
GIVEN = Provider(connect=GivenFunction, application=True)
