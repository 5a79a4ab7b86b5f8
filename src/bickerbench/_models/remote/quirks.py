"""Parts of a request that a model rejects. They are learnt from its errors and left out from then on."""

import re
from dataclasses import replace
from typing import Any

from bickerbench._core.records import Message, Request
from bickerbench._models import notes
from bickerbench._models.remote.diagnosis import Complaint

_NO_HOST = "can handle the requested parameters"  # OpenRouter with a pinned host; it does not say which
_SIGNS = {
    "system": (
        r"(?:system|developer)[ '\"`]*(?:role|message|instruction|prompt)s?[ '\"`]+(?:is |are )?(?:not|un)"
        r"|n[o']t support.{0,20}\bsystem\b|roles must alternate"
    ),
    "schema": (
        r"response_format|output_?config|text\.format|response.?mime|structured output"
        rf"|(?:json_|invalid )schema|grammar|{_NO_HOST}"
    ),
    "odds": rf"logprobs|{_NO_HOST}",
    "seed": rf"\bseed\b|{_NO_HOST}",
    "temperature": rf"\btemperature\b|{_NO_HOST}",
}
_NO_TOOLS = (
    r"n[o']t support (?:tool|function)|function calling is not enabled|support tool use"
    r"|tool[ _]choice.{0,10}requires|tools param requires"
    r"|(?:tools?|tool calling|tool use|function calling)[`'\"]? (?:is |are )?(?:not |un)supported"
)


class Quirks:
    def __init__(self) -> None:
        self.rejected: set[str] = set()

    def apply(self, request: Request) -> tuple[Request, tuple[str, ...]]:
        """The request as this model takes it, and a note for each change."""
        if not self.rejected:
            return request, ()
        changes = [part for part in _parts_of(request) if part in self.rejected]
        if "system" in changes:
            request = replace(request, messages=fold_system(request.messages))
        request = replace(request, **{part: _UNSET[part] for part in changes if part != "system"})
        return request, tuple(_NOTES[part] for part in changes)

    def learn(self, said: str, sent: Request) -> bool:
        """Whether the error is about something that was sent and can be left out."""
        part = next((part for part in _parts_of(sent) if re.search(_SIGNS[part], said, re.IGNORECASE)), None)
        if part:
            self.rejected.add(part)
        return part is not None


_UNSET: dict[str, Any] = {"schema": None, "odds": False, "seed": None, "temperature": None}
_NOTES = {
    "system": notes.SYSTEM_FOLDED,
    "schema": notes.NO_SCHEMA,
    "odds": notes.NO_ODDS,
    "seed": notes.NO_SEED,
    "temperature": notes.NO_TEMPERATURE,
}


def _parts_of(request: Request) -> list[str]:
    system = ["system"] if any(message.role == "system" for message in request.messages) else []
    return system + [part for part, unset in _UNSET.items() if getattr(request, part) is not unset]


def rejects_tools(complaint: Complaint, sent: Request) -> bool:
    named = complaint.error.get("param") == "tools" or complaint.says(_NO_TOOLS)
    return bool(sent.tools and (named or (complaint.says(_NO_HOST) and sent.seed is None)))


def fold_system(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    system = [message.content for message in messages if message.role == "system"]
    rest = [message for message in messages if message.role != "system"]
    if rest and rest[0].role == "user":
        system.append(rest.pop(0).content)
    return (Message("user", "\n\n".join(system)), *rest)
