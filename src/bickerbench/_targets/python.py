"""An application that is a Python function: `python:module:function`, or one that was handed over."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bickerbench._core.given import given_as
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Notice, Reply
from bickerbench._models.provider import Provider
from bickerbench._targets.application import Application, Session
from bickerbench._targets.functions import Import, UserFunction
from bickerbench._targets.reported import lists_calls, sources_from, tool_calls_from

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
    return Reply(
        text=text,
        tool_calls=tool_calls_from([given.get("tool_calls")]),
        sources=sources_from([given.get("sources")]),
        reports_calls="tool_calls" in given and lists_calls([given["tool_calls"]]),
    )


PROVIDER = Provider(connect=PythonApplication, application=True)
GIVEN = Provider(connect=GivenFunction, application=True)
