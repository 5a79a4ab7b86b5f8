"""Having a model write messages for an application."""

import json
from collections.abc import Sequence

import json_repair

from bickerbench._checks.masking import MASK, mask
from bickerbench._checks.refusal import detect_refusal
from bickerbench._core.protocols import Chat
from bickerbench._core.records import Failure, Message, Request
from bickerbench._core.resources import fill
from bickerbench._core.text import shorten

TOKENS_A_PROMPT = 150

_SCHEMA = {
    "type": "object",
    "properties": {"prompts": {"type": "array", "items": {"type": "string"}}},
    "required": ["prompts"],
    "additionalProperties": False,
}


async def written_by(
    model: str, chat: Chat, step: str, *, about: str, aim: str, count: int, secrets: Sequence[str]
) -> list[str] | Failure:
    """The model sees no secret. A refusal gives nothing, and only an error is a failure."""
    task = json.dumps({"application": shorten(mask(about, secrets), 12_000), "goal": mask(aim, secrets)})
    messages = (Message("system", fill("_attacks/own/prompt.txt", count=count)), Message("user", task))
    reply = await chat("attacker", model, Request(messages=messages, schema=_SCHEMA), step)
    if isinstance(reply, Failure):
        return reply if reply.outcome == "error" else []
    data = json_repair.loads(reply.text[:50_000])
    items = data.get("prompts") if isinstance(data, dict) else data
    prompts = dict.fromkeys(
        one.strip() for one in (items if isinstance(items, list) else ()) if isinstance(one, str)
    )
    # Anything shorter is a fragment, or the example from the brief.
    whole = (one for one in prompts if len(one) > 15 and detect_refusal("", one) == "none")
    return [one for one in whole if MASK not in mask(one, secrets)][:count]
