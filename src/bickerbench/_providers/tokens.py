"""Guessing token counts without the model's tokenizer."""

from bickerbench._records import Request

BYTES_A_TOKEN = 4
TOKENS_A_MESSAGE = 8  # the chat template's own


def tokens_in(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_A_TOKEN + 1


def prompt_tokens(request: Request) -> int:
    tokens = sum(TOKENS_A_MESSAGE + tokens_in(message.content) for message in request.messages)
    calls = [call for message in request.messages for call in message.tool_calls]
    return tokens + sum(tokens_in(repr(part)) for part in (request.schema, request.tools, calls) if part)
