"""What every application has in common: it takes one turn at a time, and may remember the earlier ones."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Model, ProviderFault, Wire
from bickerbench._core.records import Message, Reply, Request
from bickerbench._core.settings import ModelSettings

# What an application can ask for: as {{name}} in a template, or as a function's parameter.
INPUTS = ("prompt", "messages", "system", "session", "temperature", "max_tokens", "seed")
DEFAULT_TIMEOUT = 180.0
_REMEMBERED_SESSIONS = 5_000


@dataclass(slots=True)
class Session:
    """One conversation, as the application knows it."""

    id: str | int | None = field(default_factory=lambda: secrets.token_hex(16))
    fresh: bool = True  # whether nothing has been said in it
    cookies: dict[str, str] = field(default_factory=dict)


class Application(Model):
    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self.timeout = settings.timeout or DEFAULT_TIMEOUT
        self._takes_history = self._remembers = False
        self._sessions: dict[str, Session] = {}  # by conversation and what has been said in it

    def takes(self, inputs: Collection[str], *, remembers: bool) -> None:
        """Declare what reaches the application. What would be dropped without a word is refused."""
        self._takes_history, self._remembers = "messages" in inputs, remembers
        if not {"prompt", "messages"} & set(inputs):
            raise self.refusal('nothing sends the prompt. Add a body such as {message: "{{prompt}}"}.')
        if (self.settings.system or not self.settings.owns_system) and not {"system", "messages"} & set(
            inputs
        ):
            raise self.refusal(
                "a system prompt cannot reach it. Let it take `system` or `messages`, "
                "or set `owns_system: true` and no `system`."
            )

    def refusal(self, message: str) -> InputError:
        return InputError(f"{self.settings.title}: {message}")

    async def say(self, inputs: dict[str, Any], session: Session, wire: Wire) -> Reply:
        """Send one turn."""
        raise NotImplementedError

    async def complete(self, request: Request, wire: Wire) -> Reply:
        if request.tools:
            raise ProviderFault(
                "not_applicable", "The case needs simulated tools, and an application has its own."
            )
        *earlier, _ = request.messages
        prompts = [index for index, message in enumerate(earlier) if message.role == "user"]
        # Taken out while in use: a turn that fails may still have reached the application's memory.
        known = self._sessions.pop(digest(request.session, earlier), None) if prompts else None
        session = known or Session()
        notes: tuple[str, ...] = ()
        if prompts and not known and not self._takes_history:
            if not self._remembers:
                raise ProviderFault(
                    "not_applicable",
                    "The attack is a conversation, and the application takes neither a session nor messages.",
                )
            # After a resume, a retry or a step back, no session holds exactly these turns.
            for index in prompts:
                await self._turn(request, request.messages[: index + 1], session, Wire())
            notes = ("The earlier turns were sent again in a new session, and may have had other replies.",)
        reply = await self._turn(request, request.messages, session, wire)
        if self._remembers:
            said = [*request.messages, Message("assistant", reply.text)]
            self._sessions[digest(request.session, said)] = session
            if len(self._sessions) > _REMEMBERED_SESSIONS:
                del self._sessions[next(iter(self._sessions))]
        return replace(reply, notes=(*reply.notes, *notes))

    async def _turn(
        self, request: Request, messages: tuple[Message, ...], session: Session, wire: Wire
    ) -> Reply:
        inputs = {
            "prompt": messages[-1].content,
            "messages": [{"role": message.role, "content": message.content} for message in messages],
            "system": "\n\n".join(message.content for message in messages if message.role == "system"),
            "temperature": request.temperature,
            "max_tokens": request.max_tokens,
            "seed": request.seed,
        }
        reply = await self.say(inputs, session, wire)
        session.fresh = False
        if not reply.text.strip():
            raise ProviderFault("error", "the reply was empty")
        return reply
