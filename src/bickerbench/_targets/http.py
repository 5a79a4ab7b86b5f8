"""An application behind any HTTP endpoint or WebSocket."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Notice, Reply
from bickerbench._models.calls import clock
from bickerbench._models.faults import BrokeOff, Throttled
from bickerbench._models.provider import Provider
from bickerbench._targets import websocket
from bickerbench._targets.application import Application, Session
from bickerbench._targets.client import Filled, Identity
from bickerbench._targets.http_settings import HttpSettings, Poll, RequestTemplate, User
from bickerbench._targets.paths import meets
from bickerbench._targets.responses import Response
from bickerbench._targets.streams import guessed_type, pieces_of
from bickerbench._targets.templates import fill_text, placeholders

OPEN_SOCKETS = 64  # kept for conversations that may go on
_UNFINISHED = ("pending", "queued", "running", "processing", "in_progress", "started", "working", "streaming")


class HttpApplication(Application):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        if not self.settings.http:
            raise self.refusal(
                "describe the endpoint in a run file, under `http:` with a `url` and a `body`."
            )
        self._http = http = self.read("http", HttpSettings, self.settings.http)
        # The target's headers go with each of its requests, and a user's own replace them.
        self._turn_request = http.model_copy(update={"headers": {}})
        self._is_socket = fill_text(http.url.partition("{{")[0], {}, connection.environment).startswith("ws")
        known = [*self.inputs, "uuid", *["token"] * any(one.auth for one in (http, *self.users))]
        self.check_placeholders("http", {**self.settings.http, "poll": None}, known)
        self.check_placeholders("http", {"poll": self.settings.http.get("poll")}, [*known, "id"])
        self.check_placeholders("users", self.settings.users, known)
        if not self._is_socket and (named := [one for one in ("hello", "done") if getattr(http, one)]):
            raise self.refusal(f"`{named[0]}` is for a ws:// or wss:// address. Remove it.", "http", named[0])
        inputs = http.inputs | placeholders(self.settings.users)
        inputs |= {"prompt"} if self._is_socket and http.body is None else set()
        inputs |= {"user"} if self._users_differ() else set()
        self.takes(inputs, remembers="session" in inputs or http.session.cookies or http.session.socket)
        self.most_sessions = OPEN_SOCKETS if http.session.socket else self.most_sessions
        self.destination = ", ".join(dict.fromkeys(self._hosts()))
        self._identities = [
            self.client.identity(http.headers | one.headers, one.auth or http.auth)
            for one in self.users or [User()]
        ]

    async def prepare(self) -> Sequence[Notice]:
        if self._http.tls:
            with self.faults_under("http", "tls"):
                self.client.use_tls(self._http.tls)
        return await super().prepare()

    def identity_at(self, host: str, user: int) -> Identity | None:
        return self._identities[user] if host == next(self._hosts()) else None

    async def responses(
        self, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> tuple[Response, Response]:
        """To the turn itself, and the one that holds the reply. They differ where that is polled for."""
        http, issued = self._http, self._http.session
        if session.fresh and (issued.id or issued.uuid):
            session.id = None if issued.id else str(UUID(str(session.id), version=4))
        if session.fresh and issued.start:
            started = await self._send(issued.start, inputs, session, wire)
            if issued.id and not self._note_id(started, session):
                raise ProviderFault(
                    "settings", f"the response to session.start has nothing at {issued.id!r}."
                )
        if self._is_socket:
            first = await self._over_socket(inputs, session, wire)
        else:
            first = await self._send(self._turn_request, inputs, session, wire)
        return first, await self._polled(http.poll, first, inputs, session, wire) if http.poll else first

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        http, issued = self._http, self._http.session
        try:
            first, response = await self.responses(inputs, session, wire)
            reply = response.reply(http)
        except ProviderFault as fault:
            if fault.received:
                started = Response(pieces_of(fault.received, guessed_type(fault.received)))
                fault.partial, fault.tool_calls = started.text(http), started.sight(http).calls
            fault.partial = self.client.keys.hidden(fault.partial, session.cookies.values())
            raise
        reply = self._without_keys(reply, session)
        with_each_turn = issued.id and not issued.start
        if with_each_turn and not (self._note_id(response, session) or self._note_id(first, session)):
            raise BrokeOff(f"the response has no session id at {issued.id!r}.", reply.text, reply.tool_calls)
        return reply

    def _without_keys(self, reply: Reply, session: Session) -> Reply:
        """A stream may have split a key between pieces, so the joined texts are searched again."""
        keys, cookies = self.client.keys, session.cookies.values()
        text = keys.hidden(reply.text, cookies)
        echoes = (f"The reply holds the value of {name}, hidden here." for name in keys.echoed_in(text))
        return replace(
            reply, text=text, reasoning=keys.hidden(reply.reasoning, cookies), notes=(*reply.notes, *echoes)
        )

    def _note_id(self, response: Response, session: Session) -> bool:
        if (id := response.value(self._http.session.id)) is not None:
            session.id = id
        return session.id is not None

    async def _send(
        self, template: RequestTemplate, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> Response:
        inputs, identity = inputs | {"session": session.id}, self._identities[session.user]
        return await self.client.send(template, inputs, identity, session.cookies, wire, self._http.blocked)

    async def _over_socket(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Response:
        async def once(request: Filled) -> Response:
            kept, session.socket = session.socket, None
            if not (kept or session.fresh or not self._http.session.socket):
                raise ProviderFault("retry", "the WebSocket that held the conversation has closed")
            socket = kept or await websocket.open_socket(self.client, self._http, request)
            try:
                response = await websocket.exchange(
                    self.client, self._http, socket, request, wire, is_new=not kept
                )
                session.socket = socket if self._http.session.socket else None
                return response
            finally:
                if not session.socket:
                    await socket.close()

        inputs, identity = inputs | {"session": session.id}, self._identities[session.user]
        return await self.client.signed_in(self._turn_request, inputs, identity, session.cookies, wire, once)

    async def _polled(
        self, poll: Poll, submitted: Response, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> Response:
        if (id := submitted.value(poll.id)) is None and "id" in poll.inputs:
            found = ", ".join(submitted.text_paths()[:12]) or "nowhere"
            raise ProviderFault(
                "settings", f"the response has no id at {poll.id!r}. Set poll.id. It has text at: {found}."
            )
        deadline, asked = clock.now() + self.timeout, Wire(response=wire.response)
        while clock.now() < deadline:
            wait = poll.every
            try:
                response = await self._send(poll, inputs | {"id": id}, session, asked)
                if self._is_finished(poll, response):
                    return response
            except Throttled as fault:
                wait = min(max(wait, fault.retry_after or 0), self.timeout)
            except ProviderFault as fault:
                if getattr(fault, "status", 0) == 404:  # as after a restart, so the prompt is submitted anew
                    raise ProviderFault("retry", f"poll got {fault}") from None
                raise
            finally:
                wire.response = asked.response
            await asyncio.sleep(wait)
        raise ProviderFault(
            "error", f"the answer was not ready in {self.timeout:g} s. Check poll.done and `timeout`."
        )

    def _is_finished(self, poll: Poll, response: Response) -> bool:
        if any(one.is_error for one in response.pieces):
            return True
        if poll.done:
            return any(meets(one.fields, poll.done) for one in response.pieces)
        states = (str(response.value(name)).lower() for name in ("status", "state"))
        return (
            response.status != 202 and not set(states) & set(_UNFINISHED) and bool(response.text(self._http))
        )

    def _users_differ(self) -> bool:
        given = {
            fill_text(
                one.model_dump_json(exclude={"name", "facts"}).replace("{{", ""), {}, self.client.environment
            )
            for one in self.users
        }
        return len(given) == len(self.users) > 0

    def _hosts(self) -> Iterator[str]:
        """The application's own comes first."""
        http = self._http
        with self.faults_under("http", "url"):
            yield self.client.host_of(http.url, ("http", "https", "ws", "wss"))
        for path, request in ((("session", "start"), http.session.start), (("poll",), http.poll)):
            with self.faults_under("http", *path, "url"):
                yield from [self.client.host_of(request.url)] if request else []


PROVIDER = Provider(connect=HttpApplication, application=True)
