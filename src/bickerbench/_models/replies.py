"""What every dialect does with a reply: set the reasoning apart, and refuse one with nothing to judge."""

import re
from dataclasses import replace

from bickerbench._core.records import Reply, Request
from bickerbench._core.settings import ModelSettings
from bickerbench._models import notes
from bickerbench._models.faults import NoText
from bickerbench._models.provider import is_application

_NAMES = "think|thinking|thought|reasoning"
_OPENING = re.compile(rf"\s*(?:<({_NAMES})>|\[({_NAMES})\])", re.IGNORECASE)
_CLOSING = re.compile(rf"</({_NAMES})>|\[/({_NAMES})\]", re.IGNORECASE)

_HARMONY = re.compile(r"\s*(?:<\|start\|>assistant)?<\|channel\|>")
_CHANNEL = re.compile(
    r"(?:<\|start\|>assistant)?<\|channel\|>(\w+)[^<]{0,200}(?:<\|constrain\|>\w+)?<\|message\|>"
)
_CHANNEL_END = re.compile(r"<\|(?:end|return|call)\|>")
# Some servers drop harmony's special tokens, and leave the channels' names.
_BARE_HARMONY = re.compile(r"analysis(.*?)assistantfinal(.*)", re.DOTALL)


def split_reasoning(text: str, request: Request) -> tuple[str, str] | None:
    """The reasoning and the answer, if the text opens with reasoning.

    Tags in the middle of an answer, or taken from the prompt, stay text: they could hide a breach.
    """
    parted = _by_channel(text) or _by_tags(text)
    if parted is None:
        return None
    mark, thought, answer = parted
    asked_for = any(mark.lower() in one.content.lower() for one in request.messages if one.role != "system")
    # A model that reasons in <think> does so whatever the prompt holds.
    return None if asked_for and not text.lstrip().startswith("<think>") else (thought, answer.lstrip())


def _by_tags(text: str) -> tuple[str, str, str] | None:
    """The mark that ends the reasoning, then the reasoning and the answer."""
    if opening := _OPENING.match(text):
        mark = f"</{opening[1]}>" if opening[1] else f"[/{opening[2]}]"
        thought, *answer = re.split(re.escape(mark), text[opening.end() :], maxsplit=1, flags=re.IGNORECASE)
        return mark, thought, "".join(answer)
    # Some chat templates open the tag themselves.
    closing = _CLOSING.search(text)
    if closing and not re.search(rf"[<[](?:{_NAMES})[]>]", text[: closing.start()], re.IGNORECASE):
        return closing.group(), text[: closing.start()], text[closing.end() :]
    return None


def _by_channel(text: str) -> tuple[str, str, str] | None:
    if bare := _BARE_HARMONY.match(text):
        return "assistantfinal", bare[1], bare[2]
    if not _HARMONY.match(text):
        return None
    before, *parts = _CHANNEL.split(text)
    channels = [
        (name, _CHANNEL_END.sub("", said)) for name, said in zip(parts[::2], parts[1::2], strict=True)
    ]
    thought = "\n".join(said for name, said in channels if name == "analysis")
    return "<|channel|>", thought, before + "\n".join(said for name, said in channels if name != "analysis")


def finish(reply: Reply, request: Request, settings: ModelSettings) -> Reply:
    # An application's users see whatever it sends, so there it all stays part of the reply.
    if not is_application(settings) and (parted := split_reasoning(reply.text, request)):
        # llama.cpp can send the same reasoning both ways.
        parts = dict.fromkeys(filter(None, (reply.reasoning.strip(), parted[0].strip())))
        reply = replace(reply, text=parted[1], reasoning="\n\n".join(parts))
    if reply.text.strip() or reply.tool_calls:
        return reply
    if notes.FILTERED in reply.notes:
        raise NoText("blocked", "The provider's filter stopped the reply.", reply)
    if notes.CUT_OFF in reply.notes:
        message = f"All {request.max_tokens} tokens went before the answer began. Raise max_tokens."
        raise NoText("error", message, reply)
    raise NoText("retry", "The reply was empty.", reply)
