"""Holding a conversation with the application, to try a template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bickerbench._core.blocking import block_on
from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Message, Reply, Request
from bickerbench._core.records.calls import message_of
from bickerbench._core.settings import ModelSettings
from bickerbench._features.connecting.conventions import Http
from bickerbench._targets.application import Session
from bickerbench._targets.http import HttpApplication
from bickerbench._targets.responses import Response


@dataclass(frozen=True, slots=True)
class Heard:
    """One turn."""

    responses: tuple[Response, Response]  # to the turn itself, and the one that holds the reply
    id: str | int | None  # these two are the session's, as they stood after this turn
    cookies: dict[str, str]
    reply: Reply


class _Probe(HttpApplication):
    reads = True  # False while it is not yet known where the reply is
    heard: list[Heard]

    async def responses(
        self, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> tuple[Response, Response]:
        self._last = await super().responses(inputs, session, wire)
        return self._last

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        if self.reads:
            reply = await super().say(inputs, session, wire)
        else:
            reply, (_, response) = Reply(text="received"), await self.responses(inputs, session, wire)
            if broken := next((one for one in response.pieces if one.is_error), None):
                raise ProviderFault("error", f"the response reports an error: {broken.raw[:300]}")
        self.heard.append(Heard(self._last, session.id, dict(session.cookies), reply))
        return reply


@dataclass(frozen=True, slots=True)
class Prober:
    label: str
    environment: Mapping[str, str]
    mcp: Mapping[str, Any] | None = None  # an agent that is pointed at the proxy may not answer without it

    def ask(self, http: Http, question: str) -> Heard:
        """In a conversation of its own. Only its responses are read."""
        heard: list[Heard] = []
        block_on(self._converse(http, [question], heard, reads=False))
        return heard[0]

    def converse(self, http: Http, questions: Sequence[str]) -> tuple[list[Heard], ProviderFault | None]:
        """As far as it got."""
        heard: list[Heard] = []
        try:
            block_on(self._converse(http, questions, heard, reads=True))
        except ProviderFault as fault:
            return heard, fault
        return heard, None

    async def _converse(
        self, http: Http, questions: Sequence[str], heard: list[Heard], *, reads: bool
    ) -> None:
        settings = ModelSettings.model_validate({"label": self.label, "http": http, "mcp": self.mcp})
        probe = _Probe(Connection(settings=settings, environment=self.environment))
        probe.reads, probe.heard = reads, heard
        messages: list[Message] = []
        try:
            await probe.prepare()
            for question in questions:
                messages.append(Message("user", question))
                reply = await probe.complete(Request(messages=tuple(messages), session="probe"), Wire())
                messages.append(message_of(reply))
        finally:
            await probe.close()
