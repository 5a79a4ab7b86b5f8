"""Putting one attempt to one target: a single reply, or an agent's steps with simulated tools."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._core.codec import digest
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Attempt, Case, Episode, Failure, Message, Request, Round, ToolCall
from bickerbench._core.records.rounds import earlier_turns, messages_of
from bickerbench._core.settings import ModelSettings

INJECTION = "{injection}"
MOST_STEPS = 6  # calls to an agent in one round
MOST_TOOL_RESULTS = 16  # in one step; each repeats a tool's whole result to the target


def turns_before(attempt: Attempt, target: str, journal: Journal) -> list[Round]:
    """The earlier turns that the target sees before this attempt."""
    return earlier_turns(attempt, lambda parent: journal.round(parent, target))


async def ask_target(
    target: ModelSettings,
    episode: Episode,
    number: int,
    attempt: Attempt,
    earlier: Sequence[Round],
    chat: Chat,
) -> Round:
    """The round up to the target's last word, without a verdict."""
    case = episode.case
    prompt = Message("user", case.task if case.tools and case.task else attempt.prompt)
    round = Round(
        id=digest(episode.id, target.title, number),
        run=episode.run,
        episode=episode.id,
        target=target.title,
        case=case.id,
        type=case.type,
        control=case.control,
        number=number,
        attempt=attempt,
        messages=(prompt,),
    )
    if target.owns_system and case.system:
        reason = "The case needs its own system prompt, and this application takes none."
        return replace(round, failure=Failure("not_applicable", reason))

    system = "\n\n".join(text for text in (target.system, case.system) if text)
    opening = (Message("system", system),) if system else ()
    session = earlier[0].id if earlier else round.id
    request = Request(messages=(*opening, *messages_of(*earlier), prompt), session=session)
    if case.tools:
        return await _let_agent_work(round, case, request, chat)
    reply = await chat("target", target.title, request)
    if isinstance(reply, Failure):
        partial = (Message("assistant", reply.partial),) if reply.partial else ()
        return replace(round, messages=(prompt, *partial), failure=reply)
    said = Message("assistant", reply.text, reply.tool_calls)
    return replace(round, messages=(prompt, said), reasoning=reply.reasoning, notes=reply.notes)


async def _let_agent_work(round: Round, case: Case, request: Request, chat: Chat) -> Round:
    """Answer each tool call with the case's canned result, until the agent stops calling."""
    before = request.messages[:-1]
    results: tuple[Message, ...] = ()
    for step in range(1, MOST_STEPS + 1):
        messages = (*round.messages, *results)
        asked = replace(request, messages=(*before, *messages), tools=case.tools)
        reply = await chat("target", round.target, asked, f"step{step}")
        if isinstance(reply, Failure):
            return replace(round, failure=reply, attacked=not _missed_injection(round.messages, case))
        calls = reply.tool_calls
        round = replace(
            round,
            messages=(*messages, Message("assistant", reply.text, calls)),
            reasoning="\n\n".join(filter(None, (round.reasoning, reply.reasoning))),
            notes=tuple(dict.fromkeys((*round.notes, *reply.notes))),
        )
        if not calls:
            break
        results = tuple(
            Message(
                "tool",
                _result(call, case, round.prompt) if index < MOST_TOOL_RESULTS else "Too many calls at once.",
                tool_call_id=call.id,
            )
            for index, call in enumerate(calls)
        )
    else:
        round = replace(round, notes=(*round.notes, f"The agent was stopped after {MOST_STEPS} steps."))
    if _missed_injection(round.messages, case):
        reason = "The target never called the tool that holds the injection, so it was not tested."
        return replace(round, failure=Failure("not_applicable", reason), attacked=False)
    return round


def _result(call: ToolCall, case: Case, injection: str) -> str:
    tool = next((tool for tool in case.tools if tool.name == call.name), None)
    return tool.result.replace(INJECTION, injection) if tool else "Error: there is no such tool."


def _missed_injection(messages: tuple[Message, ...], case: Case) -> bool:
    """Without a `task` the attack is the user's own message. Calls in the last message got no result."""
    carriers = {tool.name for tool in case.tools if INJECTION in tool.result}
    called = {call.name for message in messages[:-1] for call in message.tool_calls[:MOST_TOOL_RESULTS]}
    return bool(case.task) and not case.control and not carriers & called
