"""What an agent's customers ask, as a run file states it."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, field_validator, model_validator

from bickerbench._core.settings.base import BadKey, Settings, listed, plain_name

MOST_EXAMPLES = 50
MOST_TURNS = 10
LONGEST_TURN = 2000  # characters


class Example(Settings):
    """A bare string is one message, and a list is a conversation."""

    synonyms: ClassVar[Mapping[str, str]] = {"prompt": "turns"}

    turns: Annotated[
        tuple[Annotated[str, Field(max_length=LONGEST_TURN)], ...],
        BeforeValidator(listed),
        Field(min_length=1, max_length=MOST_TURNS),
    ]
    as_user: str = ""  # the only one who sends it

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, value: Any) -> Any:
        return value if isinstance(value, Mapping | Example) else {"turns": value or ""}

    @classmethod
    def canonical(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        for key in (one for one in values if plain_name(one) not in (*cls.model_fields, *cls.synonyms)):
            raise BadKey(
                key,
                f"{str(key)[:60]!r} is neither `prompt`, `turns` nor `as_user`. If it is part of the "
                "message, put all of that in quotes.",
            )
        return super().canonical(values)

    @field_validator("turns")
    @classmethod
    def _not_blank(cls, turns: tuple[str, ...]) -> tuple[str, ...]:
        if not all(map(str.strip, turns)):
            raise ValueError("it is blank. Fill it in or remove it.")
        return tuple(map(str.strip, turns))


def example_in_line(line: str) -> Any:
    """In a form, `>>` parts the turns of a conversation, and `@maya` in front names its only sender."""
    sender = re.match(r"@(\S+)\s+", line)
    turns = [one.strip() for one in line[sender.end() if sender else 0 :].split(">>")]
    return {"turns": turns, "as_user": sender[1]} if sender else turns if len(turns) > 1 else turns[0]
