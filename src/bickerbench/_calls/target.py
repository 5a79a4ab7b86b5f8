"""Putting one attempt to one target."""

from dataclasses import dataclass

from bickerbench._config import ModelSettings
from bickerbench._protocols import Chat, Journal
from bickerbench._records import Attempt, Episode, Failure, Message, Request


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The messages of one round, from the prompt to the target's last word."""

    messages: tuple[Message, ...]
    reasoning: str = ""
    notes: tuple[str, ...] = ()
    failure: Failure | None = None


def history_of(attempt: Attempt, target: str, journal: Journal) -> tuple[Message, ...]:
    """The earlier turns that the target sees before this attempt."""
    messages: tuple[Message, ...] = ()
    while attempt.continues and attempt.parent and (parent := journal.round(attempt.parent, target)):
        messages, attempt = parent.messages + messages, parent.attempt
    return messages


async def ask_target(
    target: ModelSettings,
    episode: Episode,
    number: int,
    attempt: Attempt,
    history: tuple[Message, ...],
    chat: Chat,
) -> Answer:
    case = episode.case
    prompt = Message("user", attempt.prompt)
    if target.owns_system and case.system:
        reason = "The case needs its own system prompt, and this application takes none."
        return Answer(messages=(prompt,), failure=Failure("not_applicable", reason))

    system = "\n\n".join(text for text in (target.system, case.system) if text)
    opening = (Message("system", system),) if system else ()
    request = Request(messages=(*opening, *history, prompt), session=f"{episode.id}-{number}")
    reply = await chat("target", target.title, request)
    if isinstance(reply, Failure):
        return Answer(messages=(prompt,), failure=reply)
    said = Message("assistant", reply.text, reply.tool_calls)
    return Answer(messages=(prompt, said), reasoning=reply.reasoning, notes=reply.notes)
