"""What must go back with a message as it came: the reasoning before tool calls, its phases, or its ids.

Each dialect keeps its own under its name, since a model can change API in the middle of a run.
"""

import json
from typing import Any

from bickerbench._core.records import Message
from bickerbench._models.remote.shapes import dig, parse


def reasoning_state(dialect: str, kept: object, **more: object) -> str:
    state = {name: one for name, one in {dialect: kept, **more}.items() if one}
    return json.dumps(state) if state else ""


def kept_reasoning(dialect: str, message: Message) -> Any:
    return dig(parse(message.reasoning_state), dialect) if message.reasoning_state else None
