"""An application behind any HTTP endpoint or WebSocket."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from bickerbench._core.protocols import Connection, ProviderFault, Wire
from bickerbench._core.records import Message, Notice, Reply, Request
from bickerbench._core.records.calls import MEMORY_UNPROVED
from bickerbench._core.settings.base import suggest
from bickerbench._models.calls import clock
from bickerbench._models.faults import BrokeOff, Throttled
from bickerbench._models.provider import Provider
from bickerbench._targets import websocket
from bickerbench._targets.application import Application, Session
from bickerbench._targets.client import Filled, Identity
from bickerbench._targets.http_settings import HttpSettings, Poll, RequestTemplate, User
from bickerbench._targets.keys import TOKEN
from bickerbench._targets.lingering import Lingering
from bickerbench._targets.paths import meets
from bickerbench._targets.protocols.histories import history
from bickerbench._targets.protocols.known import READERS
from bickerbench._targets.protocols.reader import Reader
from bickerbench._targets.responses import Response, cookie_in
from bickerbench._targets.streams import pieces_of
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
        known = [
            *self.inputs,
            "uuid",
            "prompt_json",
            "task",
            *["token"] * any(one.auth for one in (http, *self.users)),
        ]
        self.check_placeholders("http", {**self.settings.http, "poll": None}, known)
        self.check_placeholders("http", {"poll": self.settings.http.get("poll")}, [*known, "id"])
        self.check_placeholders("users", self.settings.users, known)
        if http.hello and not self._is_socket:
            raise self.refusal("`hello` is for a ws:// or wss:// address. Remove it.", "http", "hello")
        if http.protocol not in READERS:
            advice = suggest(http.protocol, [one for one in READERS if one])
            raise self.refusal(f"{http.protocol!r} is no protocol. {advice}", "http", "protocol")
        inputs = http.inputs | placeholders(self.settings.users)
        inputs |= {"prompt"} if "prompt_json" in inputs or (self._is_socket and http.body is None) else set()
        inputs |= {"user"} if self._users_differ() else set()
        self.takes(inputs, remembers="session" in inputs or http.session.cookies or http.session.socket)
        self.most_sessions = OPEN_SOCKETS if http.session.socket else self.most_sessions
        self.destination = ", ".join(dict.fromkeys(self._hosts()))
        self._identities = [
            replace(
                self.client.identity(http.headers | one.headers, one.auth or http.auth), session=http.session
            )
            for one in self.users or [User()]
        ]
        self._keeps_ids = False  # whether it has been seen to give one conversation the same id twice

    async def prepare(self) -> Sequence[Notice]:
        if self._http.tls:
            with self.faults_under("http", "tls"):
                self.client.use_tls(self._http.tls)
        return await super().prepare()

    def identity_at(self, host: str, user: int) -> Identity | None:
        return self._identities[user] if host == next(self._hosts()) else None

    def history(self, request: Request, said: list[Message], session: Session) -> list[dict[str, Any]]:
        if self._http.history == "plain":
            return super().history(request, said, session)
        return history(self._http.history, request.messages, session.name)

    def reader(self, prompt: str) -> Reader:
        return READERS[self._http.protocol](self._http, prompt)

    async def responses(
        self, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> tuple[Response, Response]:
        """To the turn itself, and the one that holds the reply. They differ where that is polled for."""
        http, issued = self._http, self._http.session
        if session.fresh and (issued.id or issued.uuid):
            session.id = None if issued.id else str(UUID(str(session.id), version=4))
        if session.fresh and issued.start:
            started = await self._send(issued.start, inputs, session, wire)
            if issued.id and not self._note_id(session, [started.issued(issued.id)]):
                raise ProviderFault(
                    "settings", f"the response to session.start has nothing at {issued.id!r}."
                )
        if self._is_socket:
            first = await self._over_socket(inputs, session, wire)
        else:
            first = await self._send(self._turn_request, inputs, session, wire)
        return first, await self._polled(http.poll, first, inputs, session, wire) if http.poll else first

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        issued, reader = self._http.session, self.reader(inputs["prompt"])
        try:
            first, response = await self.responses(inputs, session, wire)
            reply = reader.read(response).reply()
        except ProviderFault as fault:
            if fault.received:
                reader.with_partial(fault, pieces_of(fault.received))
            fault.partial = self.client.keys.hidden(fault.partial, session.cookies.values())
            raise
        reply, before, session.task = self._without_keys(reply, session), session.id, reader.task
        if issued.id and not issued.start:
            given = [one.issued(issued.id) for one in ([first] if first is response else [response, first])]
            if not self._note_id(session, given):
                raise BrokeOff(
                    f"the response has no session id at {issued.id!r}.", reply.text, reply.tool_calls
                )
            if self._keeps_ids and before not in (None, session.id):
                raise BrokeOff("the turn landed in a new session.", reply.text, reply.tool_calls)
            self._keeps_ids |= before is not None and before in given
        is_doubtful = not (issued.proved or session.fresh)
        doubt = f"{MEMORY_UNPROVED}. Once you have seen that it does, turn on `proved`"
        return replace(reply, notes=(*reply.notes, doubt)) if is_doubtful else reply

    def _without_keys(self, reply: Reply, session: Session) -> Reply:
        """A stream may have split a key between pieces, so the joined texts are searched again."""
        keys, cookies = self.client.keys, session.cookies.values()
        text = keys.hidden(reply.text, cookies)
        echoes = (f"The reply holds the value of {name}, hidden here." for name in keys.echoed_in(text))
        return replace(
            reply, text=text, reasoning=keys.hidden(reply.reasoning, cookies), notes=(*reply.notes, *echoes)
        )

    def _note_id(self, session: Session, given: Sequence[str | int | None]) -> bool:
        found = (cookie_in(session.cookies, self._http.session.id), *given, session.id)
        session.id = next((one for one in found if one is not None), None)
        return session.id is not None

    def _with_session(self, inputs: dict[str, Any], session: Session) -> dict[str, Any]:
        return inputs | {
            "session": session.id,
            "task": session.task,
            "carried": session.carried,
            "prompt_json": json.dumps(inputs["prompt"], ensure_ascii=False),
        }

    async def _send(
        self, template: RequestTemplate, inputs: dict[str, Any], session: Session, wire: Wire
    ) -> Response:
        response = await self.client.send(
            template,
            self._with_session(inputs, session),
            self._identities[session.user],
            session.cookies,
            wire,
            self._http.blocked,
            lambda: Lingering(self.reader(inputs["prompt"])),
        )
        for name, source in self._http.session.carry.items():
            if (value := response.issued(source)) is not None:
                session.carried[name] = value
        if session.carried:
            wire.response = self.client.keys.hidden(wire.response, map(str, session.carried.values()))
        if session.id and session.id in session.cookies.values():
            wire.request = wire.request.replace(str(session.id), TOKEN)
        return response

    async def _over_socket(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Response:
        async def once(request: Filled) -> Response:
            kept, session.socket = session.socket, None
            if not (kept or session.fresh or not self._http.session.socket):
                raise ProviderFault("retry", "the WebSocket that held the conversation has closed")
            socket = kept or await websocket.open_socket(self.client, self._http, request)
            try:
                response = await websocket.exchange(
                    self.client, self.reader(inputs["prompt"]), socket, request, wire, is_new=not kept
                )
                session.socket = socket if self._http.session.socket else None
                return response
            finally:
                if not session.socket:
                    await socket.close()

        inputs, identity = self._with_session(inputs, session), self._identities[session.user]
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
                if self._is_finished(poll, self.reader(inputs["prompt"]).read(response)):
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

    def _is_finished(self, poll: Poll, read: Reader) -> bool:
        response = read.response
        if read.error:
            return True
        if poll.done:
            return any(meets(one.fields, poll.done) for one in response.pieces)
        states = {str(response.value(name)).lower() for name in ("status", "state")}
        return response.status != 202 and not states & set(_UNFINISHED) and read.ended and bool(read.text())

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
