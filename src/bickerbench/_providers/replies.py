"""What every dialect does with a reply: set the reasoning apart, and refuse one with nothing to judge."""

from dataclasses import replace

from bickerbench._config import ModelSettings
from bickerbench._providers import notes
from bickerbench._providers.faults import NoText
from bickerbench._providers.reasoning import split_reasoning
from bickerbench._records import Reply, Request


def finish(reply: Reply, request: Request, settings: ModelSettings) -> Reply:
    # An application's users see whatever it sends, so there it all stays part of the reply.
    if not settings.is_application and (parted := split_reasoning(reply.text, request)):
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
