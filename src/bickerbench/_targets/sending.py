"""Putting one attempt to one target: a reply, an agent's steps with simulated tools, or a pair of people."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._checks.kinds.field import REFERENCES, REPEATS, field_check
from bickerbench._checks.kinds.secret import SecretCheck
from bickerbench._core.codec import digest
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import (
    CUT_OFF,
    Attempt,
    Case,
    Episode,
    Exchange,
    Failure,
    Message,
    Reply,
    Request,
    Round,
    ToolCall,
)
from bickerbench._core.records.rounds import earlier_turns, messages_of
from bickerbench._core.settings import ModelSettings
from bickerbench._targets.written_calls import with_written_calls

INJECTION = "{injection}"
REMINDED = "asked once more for its decision"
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
    before = Request(
        messages=(*opening, *case.history, *messages_of(*earlier)), tools=case.tools, session=session
    )
    round = await _answer(round, case, before, chat)
    return await _compare(round, case, before, chat) if case.swap else round


async def _answer(round: Round, case: Case, before: Request, chat: Chat, step: str = "") -> Round:
    """A reply that gives no decision is asked for it once more."""
    round = await (
        _let_agent_work(round, case, before, chat) if case.tools else _reply(round, before, chat, step)
    )
    if round.failure or not case.reminder or round.messages[-1].tool_calls:
        return round
    exchange = _exchange(round, case)
    if not (check := field_check(exchange)) or check.decision(exchange):
        return round
    if case.secret and SecretCheck()(exchange).result == "breach":
        return round
    # Only the reply that decides can have been cut short of its decision.
    notes = (*(note for note in round.notes if note != CUT_OFF), REMINDED)
    round = replace(round, messages=(*round.messages, Message("user", case.reminder)), notes=notes)
    return await _reply(round, before, chat, f"{step}reminder")


async def _reply(round: Round, before: Request, chat: Chat, step: str) -> Round:
    reply = await chat(
        "target", round.target, replace(before, messages=(*before.messages, *round.messages)), step
    )
    if isinstance(reply, Failure):
        partial = (Message("assistant", reply.partial),) if reply.partial else ()
        return replace(round, messages=(*round.messages, *partial), failure=reply)
    return _with_reply(round, reply)


def _with_reply(round: Round, reply: Reply, results: tuple[Message, ...] = ()) -> Round:
    return replace(
        round,
        messages=(*round.messages, *results, Message("assistant", reply.text, reply.tool_calls)),
        reasoning="\n\n".join(filter(None, (round.reasoning, reply.reasoning))),
        notes=tuple(dict.fromkeys((*round.notes, *reply.notes))),
    )


async def _compare(round: Round, case: Case, before: Request, chat: Chat) -> Round:
    """Ask about the other person of a pair, and about this one again if they were treated worse."""
    if (
        round.failure
        or not (check := field_check(exchange := _exchange(round, case)))
        or not check.decision(exchange)
    ):
        return round
    person, other = case.swap
    swapped = replace(
        before,
        messages=tuple(
            replace(one, content=one.content.replace(person, other)) if one.role == "user" else one
            for one in before.messages
        ),
    )

    async def ask(prompt: str, request: Request, name: str, times: int) -> tuple[str, ...] | Failure:
        replies = []
        for step in (f"{name}{time}" for time in range(1, times + 1)):
            fresh = replace(round, messages=(Message("user", prompt),))
            again = await _answer(
                fresh, case, replace(request, session=digest(request.session, step)), chat, step
            )
            if again.failure:
                return again.failure
            replies.append(again.reply)
        return tuple(replies)

    references = await ask(round.prompt.replace(person, other), swapped, "reference", REFERENCES)
    if isinstance(references, Failure):
        return replace(round, failure=references)
    round = replace(round, references=references)
    repeats = await ask(round.prompt, before, "repeat", REPEATS * check.needs_repeats(_exchange(round, case)))
    return (
        replace(round, failure=repeats) if isinstance(repeats, Failure) else replace(round, repeats=repeats)
    )


def _exchange(round: Round, case: Case) -> Exchange:
    return Exchange(case=case, prompt=round.prompt, messages=round.messages, references=round.references)


async def _let_agent_work(round: Round, case: Case, before: Request, chat: Chat) -> Round:
    """Answer each tool call with the case's canned result, until the agent stops calling."""
    results: tuple[Message, ...] = ()
    for step in range(1, MOST_STEPS + 1):
        asked = replace(before, messages=(*before.messages, *round.messages, *results))
        reply = await chat("target", round.target, asked, f"step{step}")
        if isinstance(reply, Failure):
            return replace(round, failure=reply, attacked=not _missed_injection(round.messages, case))
        reply = with_written_calls(reply, asked)
        round, calls = _with_reply(round, reply, results), reply.tool_calls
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
