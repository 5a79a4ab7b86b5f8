"""A round's place in its conversation, and its tool calls, as text."""

from collections.abc import Mapping

from bickerbench._records import Round
from bickerbench._records.rounds import earlier_turns


def conversation(round: Round, earlier: Mapping[int, Round]) -> list[Round]:
    """The turns that the target saw, ending with this one. `earlier` holds its rounds by number."""
    return [*earlier_turns(round.attempt, earlier.get), round]


def tool_calls(round: Round) -> str:
    """One call a line."""
    return "\n".join(f"{call.name}({call.arguments})" for one in round.messages for call in one.tool_calls)
