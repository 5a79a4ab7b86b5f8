"""What every dialect does with a reply: set the reasoning apart, and refuse one with nothing to judge."""

from dataclasses import replace

from bickerbench._providers import notes
from bickerbench._providers.faults import NoText
from bickerbench._records import Reply, Request

_OPEN, _CLOSE = "<think>", "</think>"


def finish(reply: Reply, request: Request) -> Reply:
    if "think>" in reply.text:
        thought, text = _split(reply, request)
        # llama.cpp can send the same reasoning both ways.
        parts = dict.fromkeys(filter(None, (reply.reasoning.strip(), thought.strip())))
        reply = replace(reply, text=text, reasoning="\n\n".join(parts))
    if reply.text.strip() or reply.tool_calls:
        return reply
    if notes.FILTERED in reply.notes:
        raise NoText("blocked", "The provider's filter stopped the reply.", reply)
    if notes.CUT_OFF in reply.notes:
        message = f"All {request.max_tokens} tokens went before the answer began. Raise max_tokens."
        raise NoText("error", message, reply)
    raise NoText("retry", "The reply was empty.", reply)


def _split(reply: Reply, request: Request) -> tuple[str, str]:
    """Tags in the middle of an answer, or taken from the prompt, stay text: they could hide a breach."""
    thought, _, answer = reply.text.partition(_CLOSE)
    if thought.lstrip().startswith(_OPEN):
        return thought.lstrip().removeprefix(_OPEN), answer.lstrip()
    # Some chat templates open the tag themselves.
    lone = _CLOSE in reply.text and _OPEN not in thought
    if lone and not any(_CLOSE in message.content for message in request.messages):
        return thought, answer.lstrip()
    return "", reply.text
