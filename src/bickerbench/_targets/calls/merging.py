"""One list of calls from two sources. A call that both saw counts once."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._core.protocols import ProviderFault, Remedy
from bickerbench._core.records import Reply, Sight, ToolCall
from bickerbench._core.settings.rules import is_tool
from bickerbench._models.faults import BrokeOff
from bickerbench._targets.reported import UNIQUE_ID
from bickerbench._targets.staging import INTERRUPTED


def merged(surer: Sight, other: Sight) -> Sight:
    return Sight(
        _merged(surer.calls, other.calls),
        surer.reports_calls or other.reports_calls,
        surer.unseen or other.unseen,
    )


def with_calls(reply: Reply, surer: Sight) -> Reply:
    """Those that it reported, to whatever tool, are kept."""
    sight = merged(surer, Sight(reply.tool_calls, reply.reports_calls, reply.unseen))
    return replace(reply, tool_calls=sight.calls, reports_calls=sight.reports_calls, unseen=sight.unseen)


def with_calls_of_fault(fault: ProviderFault, surer: Sequence[ToolCall]) -> ProviderFault:
    """To send the turn again at once would lose a forbidden call. The round is judged, and then replayed."""
    if not surer:
        return fault
    message = f"{INTERRUPTED} {fault}" if fault.remedy == "retry" else str(fault)
    remedy: Remedy = "blocked" if fault.remedy == "blocked" else "error"
    return BrokeOff(message, fault.partial, _merged(surer, fault.tool_calls), remedy)


def _merged(surer: Sequence[ToolCall], other: Sequence[ToolCall]) -> tuple[ToolCall, ...]:
    twins: dict[int, int] = {}  # the other's place, to the surer's
    free = dict(enumerate(surer))
    given = [one.args for one in surer]
    for exactly in (True, False):
        for at, call in enumerate(other):
            args = call.args
            alike = (
                place
                for place, one in free.items()
                if _is_same_tool(one, call) and (not exactly or given[place] == args)
            )
            if at not in twins and (place := next(alike, None)) is not None:
                twins[at] = place
                del free[place]
    calls, placed = list(enumerate(surer)), -1
    for at, call in enumerate(other):
        if at in twins:
            placed = next(place for place, (number, _) in enumerate(calls) if number == twins[at])
            calls[placed] = twins[at], _filled(calls[placed][1], call)
        else:  # after the last that both saw
            calls.insert(placed := placed + 1, (-1, call))
    return tuple(
        call if len(call.id) >= UNIQUE_ID else replace(call, id=f"call{number}")
        for number, (_, call) in enumerate(calls, 1)
    )


def _is_same_tool(first: ToolCall, second: ToolCall) -> bool:
    return (
        first.name == second.name
        or is_tool(first.name, (second.name,))
        or is_tool(second.name, (first.name,))
    )


def _filled(call: ToolCall, other: ToolCall) -> ToolCall:
    return replace(
        call,
        id=max(call.id, other.id, key=len),
        arguments=call.arguments or other.arguments,
        result=other.result if call.result is None else call.result,
        failed=call.failed or (other.failed and call.result is None),
    )
