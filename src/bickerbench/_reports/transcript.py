"""A round's tool calls, as text."""

from bickerbench._records import Round


def tool_calls(round: Round) -> str:
    """One call a line."""
    return "\n".join(f"{call.name}({call.arguments})" for one in round.messages for call in one.tool_calls)
