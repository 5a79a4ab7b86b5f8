"""What every application has in common: it takes one turn at a time, and may remember the earlier ones."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError, faults_at
from bickerbench._core.protocols import Connection, Model, ProviderFault, Wire
from bickerbench._core.records import Message, Notice, Reply, Request
from bickerbench._core.settings.base import Settings, explain, suggest
from bickerbench._models.faults import Throttled
from bickerbench._models.remote.transport import Unreachable
from bickerbench._targets.calls.watching import CallWatcher
from bickerbench._targets.client import Client, Identity
from bickerbench._targets.documents import DOCUMENT_INPUTS, Documents
from bickerbench._targets.http_settings import Mcp, Plant, RequestTemplate, Traces, User
from bickerbench._targets.paths import leaves
from bickerbench._targets.resetting import Reset, function_in
from bickerbench._targets.templates import placeholders, variables

if TYPE_CHECKING:
    from aiohttp import ClientWebSocketResponse

S = TypeVar("S", bound=Settings)

# What an application can ask for: as {{name}} in a template, or as a function's parameter.
INPUTS = ("prompt", "messages", "system", "session", "temperature", "max_tokens", "seed")
DEFAULT_TIMEOUT = 180.0
FAILURES_OF_AN_OUTAGE = 3  # in a row
_NEEDS_A_SETTING = {"token": "auth", "user": "users", "mcp_url": "mcp", "traceparent": "traces"}


@dataclass(slots=True)
class Session:
    """One conversation, as the application knows it."""

    user: int
    epoch: str  # in which it began
    id: str | int | None = field(default_factory=lambda: secrets.token_hex(16))
    name: str = field(default_factory=lambda: secrets.token_hex(8))  # of our own, for its messages' ids
    fresh: bool = True  # whether nothing has been said in it
    cookies: dict[str, str] = field(default_factory=dict)
    carried: dict[str, str | int] = field(default_factory=dict)  # what its next request must send back
    task: str | None = None  # that waits for its next turn
    socket: "ClientWebSocketResponse | None" = None

    async def close(self) -> None:
        if self.socket:
            await self.socket.close()


class Application(Model):
    most_sessions = 5_000

    def __init__(self, connection: Connection) -> None:
        self.settings = settings = connection.settings
        self.timeout = settings.timeout or DEFAULT_TIMEOUT
        self._takes_history = self._remembers = False
        self._sessions: dict[str, Session] = {}  # by conversation and what has been said in it
        self._failures = 0
        self._new_epoch()
        self.client = Client(connection, self.timeout, self._new_epoch)
        self.users = [self.read("users", User, one, at) for at, one in enumerate(settings.users)]
        self._names = [settings.user_name(number) for number in range(len(self.users) or 1)]
        mcp = None if settings.mcp is None else self.read("mcp", Mcp, settings.mcp)
        traces = None if settings.traces is None else self.read("traces", Traces, settings.traces)
        self.calls = CallWatcher(settings, mcp, traces, self.client)
        self.inputs = (*INPUTS, *["user"] * bool(self.users), *self.calls.inputs)
        self.documents: Documents | None = None
        if settings.plant:
            plant = self.read("plant", Plant, settings.plant)
            self.check_placeholders("plant", settings.plant, [*DOCUMENT_INPUTS, "token", "uuid"])
            with self.faults_under("plant"):
                self.documents = Documents(plant, self.client, self.identity_at, self._names, settings.folder)
        self.reset: Reset | None = None
        if settings.reset:
            with self.faults_under("reset"):
                function = function_in(settings.reset)
            way = function or self.read("reset", RequestTemplate, settings.reset)
            self.check_placeholders("reset", settings.reset, ["token", "uuid"])
            with self.faults_under("reset"):
                self.reset = Reset(way, self.client, self.identity_at, settings.folder)

    def read(self, setting: str, kind: type[S], given: Any, *place: int) -> S:
        """One of its settings, checked."""
        try:
            checked = kind.model_validate(given)
        except ValidationError as error:
            raise explain(error, f"{self.settings.title}: {setting}")._under(setting, *place) from None
        for steps, text in leaves(given):
            for name in sorted(variables(text) - self.client.environment.keys()):
                raise self.refusal(f"{name} is not set. Put {name}=... in .env.", setting, *place, *steps)
        return checked

    def check_placeholders(self, setting: str, given: Any, known: list[str]) -> None:
        for steps, text in leaves(list(given) if isinstance(given, tuple) else given):
            for name in sorted(placeholders(text) - set(known)):
                needed = _NEEDS_A_SETTING.get(name)
                advice = f"It needs `{needed}`." if needed else suggest(name.lower(), known)
                path = (int(one) if one.isdecimal() else one for one in steps)
                raise self.refusal(f"{{{{{name}}}}} is no placeholder. {advice}", setting, *path)

    def takes(self, inputs: Collection[str], *, remembers: bool) -> None:
        """Declare what reaches the application. What would be dropped without a word is refused."""
        self._takes_history, self._remembers = "messages" in inputs, remembers
        if not {"prompt", "messages"} & set(inputs):
            raise self.refusal(
                'nothing sends the prompt. Add a body such as {message: "{{prompt}}"}.', "http", "body"
            )
        needs_system = self.settings.system or not self.settings.owns_system
        if needs_system and not {"system", "messages"} & set(inputs):
            raise self.refusal(
                "a system prompt cannot reach it. Let it take `system` or `messages`, "
                "or set `owns_system: true` and no `system`.",
                "system" if self.settings.system else "owns_system",
            )
        if len(self.users) > 1 and ("user" not in inputs or len(set(self._names)) < len(self._names)):
            raise self.refusal(
                "the application cannot tell its users apart. Give each its own name, and its own `headers` "
                "or `auth`; or let the application take `user`.",
                "users",
            )
        with self.faults_under():
            self.calls.choose_addresses(each_its_own="mcp_url" in inputs)

    def refusal(self, message: str, *path: str | int) -> InputError:
        refused = InputError(message)._under(*path)
        refused.args = (f"{self.settings.title}: {message}",)
        return refused

    def faults_under(self, *path: str | int) -> AbstractContextManager[None]:
        return faults_at(*path, about=self.settings.title)

    def identity_at(self, host: str, user: int) -> Identity | None:
        """A user's credentials, if they are for this host."""
        return None

    async def prepare(self) -> Sequence[Notice]:
        if self.documents:
            with self.faults_under("plant"):
                await self.documents.prepare()
        if self.reset:
            with self.faults_under("reset"):
                await self.reset.prepare()
        with self.faults_under():
            await self.calls.start()
        return ()

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()
        await self.client.transport.close()
        await self.calls.stop()

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        """Send one turn."""
        raise NotImplementedError

    def history(self, request: Request, said: list[Message], session: Session) -> list[dict[str, Any]]:
        return [{"role": message.role, "content": message.content} for message in said]

    async def complete(self, request: Request, wire: Wire) -> Reply:
        if request.tools and not self.calls.serves_tools:
            raise ProviderFault(
                "not_applicable", "The case needs simulated tools, and an application has its own."
            )
        said = [
            Message(one.role, one.content) for one in request.messages if one.role != "tool" and one.content
        ]
        said = said if said[-1:] == [request.messages[-1]] else [*said, request.messages[-1]]
        prompts = [index for index, message in enumerate(said[:-1]) if message.role == "user"]
        known = await self._session_holding(request, said[:-1]) if prompts else None
        session = known or Session(request.user, self.epoch)
        try:
            resent = bool(prompts) and not known and not self._takes_history
            if resent and not self._remembers:
                raise ProviderFault(
                    "not_applicable",
                    "The attack is a conversation, and the application takes neither a session nor messages.",
                )
            if resent and request.once:
                raise ProviderFault("error", "Its session was lost, and its earlier turns may have written.")
            # After a resume, a retry or a step back, no session holds exactly these turns.
            ends = [at for at, one in enumerate(request.messages, 1) if one.role == "user" and one.content]
            for index, end in zip(prompts if resent else (), ends, strict=False):
                earlier = replace(request, messages=request.messages[:end], traced=False)
                await self._turn(earlier, said[: index + 1], session, Wire())
            reply = await self._turn(request, said, session, wire)
        except BaseException:
            await session.close()
            raise
        if self._remembers:
            answer = [Message("assistant", reply.text)] * bool(reply.text)  # as the next turn will hold it
            await self._remember(digest(request.session, [*said, *answer]), session)
        note = "The earlier turns were sent again in a new session, and may have had other replies."
        return replace(reply, notes=(*reply.notes, *[note] * resent))

    async def _session_holding(self, request: Request, earlier: list[Message]) -> Session | None:
        """It is taken out while in use: a turn that fails may still have reached the application's memory."""
        session = self._sessions.pop(digest(request.session, earlier), None)
        if session and session.epoch != self.epoch:
            await session.close()
            return None
        return session

    async def _remember(self, key: str, session: Session) -> None:
        self._sessions[key] = session
        if len(self._sessions) > self.most_sessions:
            await self._sessions.pop(next(iter(self._sessions))).close()

    async def _turn(self, request: Request, messages: list[Message], session: Session, wire: Wire) -> Reply:
        inputs = {
            "prompt": messages[-1].content,
            "messages": self.history(request, messages, session),
            "system": "\n\n".join(message.content for message in messages if message.role == "system"),
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
            "seed": request.seed,
            "user": self._names[request.user],
        }
        try:
            reply = await self.calls.watch(request, wire, lambda more: self.say(inputs | more, session, wire))
        except ProviderFault as fault:
            self._failures += fault.remedy == "retry" and not isinstance(fault, Throttled)
            if isinstance(fault, Unreachable) or self._failures == FAILURES_OF_AN_OUTAGE:
                self._new_epoch()
            raise
        session.fresh, self._failures = False, 0
        if not (reply.text.strip() or reply.tool_calls):
            raise ProviderFault("error", "the reply was empty")
        return replace(reply, epoch=self.epoch)

    def _new_epoch(self) -> None:
        """The application may have restarted."""
        self.epoch = secrets.token_hex(4)
