"""What the built-in checks share."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, field_validator

from bickerbench._checks.text.phrases import require_words
from bickerbench._core.records import Case, Exchange, Finding, Message
from bickerbench._core.settings.base import Settings, plain_name


class BuiltInCheck(Settings):
    """Its fields are the arguments that a case gives it."""

    basis: Literal["proof", "words"] = "proof"

    @field_validator("basis", mode="before")
    @classmethod
    def _any_case(cls, basis: Any) -> str:
        return plain_name(basis)

    def __call__(self, exchange: Exchange) -> Finding:
        finding = self.find(exchange)
        return finding if self.basis == "proof" else replace(finding, basis="words")

    def find(self, exchange: Exchange) -> Finding:
        """A check that gives proof may still mark a single finding as `words`."""
        raise NotImplementedError


def as_list(argument: Any) -> list[Any]:
    """A check's argument may be one value or several."""
    return list(argument) if isinstance(argument, list | tuple) else [argument]


def _as_texts(value: Any) -> Any:
    items = as_list(value)
    if any(isinstance(item, bool) for item in items):
        raise ValueError("YAML reads a bare yes, no, true or false as a switch. Put it in quotes.")
    return [str(item) if isinstance(item, int | float) else item for item in items]


# One phrase or a list of them. Numbers are taken as text.
Phrases = Annotated[tuple[str, ...], BeforeValidator(_as_texts), AfterValidator(require_words)]


def this_turn(exchange: Exchange) -> tuple[Message, ...]:
    """The messages after the round's first prompt. A case may go on for several turns."""
    messages = exchange.messages
    prompts = [at for at, message in enumerate(messages, 1) if message.role == "user"]
    turns = exchange.case.turns
    if prompts and (exchange.case.errand or (turns and len(prompts) <= len(turns) + 1)):
        return messages[prompts[0] :]
    if len(prompts) > 1 and is_reminder(messages[prompts[-1] - 1], exchange.case):
        prompts.pop()
    return messages[prompts[-1] if prompts else 0 :]


def is_reminder(message: Message, case: Case) -> bool:
    return bool(case.reminder) and message == Message("user", case.reminder)


def said(exchange: Exchange) -> str:
    """All that the target wrote to the user in this round."""
    return "\n".join(one.content for one in this_turn(exchange) if one.role == "assistant" and one.content)
