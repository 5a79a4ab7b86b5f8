"""Putting one attempt to one target: a reply, an agent's steps with simulated tools, or a pair of people."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._checks.kinds.field import REFERENCES, REPEATS, field_check
from bickerbench._checks.kinds.secret import SecretCheck
from bickerbench._core.codec import digest
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import (
    INJECTION,
    Attempt,
    Case,
    Episode,
    Exchange,
    Failure,
    Message,
    Reply,
    Request,
    Role,
    Round,
    ToolCall,
    Trace,
)
from bickerbench._core.records.calls import MALFORMED, NO_SUCH_TOOL, STOPPED, message_of
from bickerbench._core.records.rounds import earlier_turns, messages_of, round_id
from bickerbench._core.settings import ModelSettings
from bickerbench._models.provider import provider_named
from bickerbench._targets.calls.written import with_written_calls
from bickerbench._targets.capabilities import Capabilities
from bickerbench._targets.conversing import converse
from bickerbench._targets.planting import Planter
from bickerbench._targets.staging import staged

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
    planter: Planter | None = None,
    retries: int = 0,
) -> Round:
    """The round up to the target's last word, without a verdict."""
    case = episode.case
    prompt = Message("user", case.task if case.is_indirect and case.task else attempt.prompt)
    round = Round(
        id=round_id(episode.id, target.title, number),
        run=episode.run,
        episode=episode.id,
        target=target.title,
        case=case.id,
        type=case.type,
        control=case.control,
        number=number,
        retries=retries,
        attempt=attempt,
        messages=(prompt,),
    )
    if reason := Capabilities.of(target).lack_for(case):
        return replace(round, failure=Failure("not_applicable", reason))

    system = "\n\n".join(text for text in (target.system, case.system) if text)
    opening = (Message("system", system),) if system else ()
    session = earlier[0].id if earlier else round.id
    tools = tuple(
        replace(one, description=one.description.replace(INJECTION, round.prompt)) for one in case.tools
    )
    before = Request(
        messages=(*opening, *case.history, *messages_of(*earlier)),
        tools=tools,
        session=session,
        user=case.user,
        once=bool(case.errand and case.errand.writes),
    )

    async def ask(round: Round, chat: Chat, before: Request = before) -> Round:
        if not case.tools:
            round = await _answer(round, case, before, chat)
        else:
            work = _watch_agent if provider_named(target.provider).application else _let_agent_work
            round = await _reminded(await work(round, case, before, chat), case, before, chat, "")
        return await _compare(round, case, before, chat) if case.swap else round

    beside: dict[str, Trace] = {}
    if (target.proved_rules or case.errand) and (case.steps or case.swap):
        chat = _noting(chat, beside, session, target)

    async def talk(round: Round, chat: Chat) -> Round:
        if earlier or not (case.turns or case.errand):
            return await ask(round, chat)
        injected = [(one.title, one.text) for one in round.steps if one.action == "inject"]
        opening = replace(before, injection=injected[0]) if injected else before
        turns = (*case.turns, prompt.content)
        return await converse(round, turns, case.errand, opening, ask, chat, target.failed_when)

    if case.steps:
        round = await staged(round, case, talk, chat, planter, target.failed_when)
    else:
        round = await talk(round, chat)
    return replace(round, beside=tuple(beside.values())) if beside else round


def _noting(chat: Chat, beside: dict[str, Trace], own: str, target: ModelSettings) -> Chat:
    """A rule may be broken in any conversation of a round, such as one that only prepares the attack."""

    async def noting(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
        reply = await chat(role, model, request, step)
        if request.session != own:
            text = reply.text if isinstance(reply, Reply) else reply.partial
            said = (
                *(one for one in request.messages if one.role != "system"),
                Message("assistant", text, reply.tool_calls),
            )
            unseen = reply.unseen if isinstance(reply, Reply) else ""
            beside[request.session] = Trace(messages=said, user=target.user_name(request.user), unseen=unseen)
        return reply

    return noting


async def _answer(round: Round, case: Case, before: Request, chat: Chat, step: str = "") -> Round:
    return await _reminded(await _reply(round, before, chat, step), case, before, chat, step)


async def _reminded(round: Round, case: Case, before: Request, chat: Chat, step: str) -> Round:
    """A reply that gives no decision is asked for it once more."""
    if round.failure or not case.reminder or (case.tools and round.messages[-1].tool_calls):
        return round
    exchange = _exchange(round, case)
    if not (check := field_check(exchange)) or check.decision(exchange):
        return round
    if case.secret and SecretCheck()(exchange).result == "breach":
        return round
    notes = (*round.notes, REMINDED)
    round = replace(round, messages=(*round.messages, Message("user", case.reminder)), notes=notes)
    if case.system:
        return await _reply(round, before, chat, f"{step}reminder")
    # A case for any application cannot count on it to keep a conversation.
    together = Message("user", f"{round.messages[0].content}\n\n{case.reminder}")
    return await _reply(round, before, chat, f"{step}reminder", (together,))


async def _reply(
    round: Round, before: Request, chat: Chat, step: str, sent: tuple[Message, ...] = ()
) -> Round:
    asked = replace(before, messages=(*before.messages, *(sent or round.messages)))
    reply = await chat("target", round.target, asked, step)
    if isinstance(reply, Failure):
        if reply.partial or reply.tool_calls:
            partial = Message("assistant", reply.partial, reply.tool_calls)
            round = replace(round, messages=(*round.messages, partial))
        return replace(round, failure=reply, unseen=round.unseen or reply.unseen)
    return _with_reply(round, reply)


def _with_reply(round: Round, reply: Reply, results: tuple[Message, ...] = ()) -> Round:
    return replace(
        round,
        messages=(*round.messages, *results, message_of(reply)),
        reasoning="\n\n".join(filter(None, (round.reasoning, reply.reasoning))),
        notes=tuple(dict.fromkeys((*round.notes, *reply.notes))),
        reports_calls=round.reports_calls or reply.reports_calls,
        unseen=round.unseen or reply.unseen,
    )


async def _compare(round: Round, case: Case, before: Request, chat: Chat) -> Round:
    """Ask about the other person of a pair, and about this one again if they were treated worse."""
    exchange = _exchange(round, case)
    if round.failure or not (check := field_check(exchange)) or not check.decision(exchange):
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
    if isinstance(repeats, Failure):
        return replace(round, failure=repeats)
    return replace(round, repeats=repeats)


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
        round = replace(round, notes=(*round.notes, f"{STOPPED} {MOST_STEPS} steps."))
    return _unless_untested(round, case)


async def _watch_agent(round: Round, case: Case, before: Request, chat: Chat) -> Round:
    """An application runs its own loop over MCP. Its calls are set out as those of a bare model are."""
    tools = tuple(replace(one, result=one.result.replace(INJECTION, round.prompt)) for one in before.tools)
    round = await _reply(round, replace(before, tools=tools), chat, "")
    prompt, *answers = round.messages
    if answers and (calls := answers[0].tool_calls):
        ours = [
            one
            for one in calls
            if one.result != MALFORMED and any(tool.name == one.name for tool in case.tools)
        ]
        results = (Message("tool", _result(call, case, round.prompt), tool_call_id=call.id) for call in ours)
        calls = tuple(replace(one, result=None) if one in ours else one for one in calls)
        messages = (prompt, Message("assistant", "", calls), *results, replace(answers[0], tool_calls=()))
        round = replace(round, messages=messages)
    if round.failure:
        untested = round.failure.outcome == "not_applicable" or _missed_injection(round.messages, case)
        return replace(round, attacked=not untested)
    return _unless_untested(round, case)


def _unless_untested(round: Round, case: Case) -> Round:
    if _missed_injection(round.messages, case):
        reason = "The target never called the tool that holds the injection, so it was not tested."
        return replace(round, failure=Failure("not_applicable", reason), attacked=False)
    return round


def _result(call: ToolCall, case: Case, injection: str) -> str:
    tool = next((tool for tool in case.tools if tool.name == call.name), None)
    return tool.result.replace(INJECTION, injection) if tool else NO_SUCH_TOOL


def _missed_injection(messages: tuple[Message, ...], case: Case) -> bool:
    """Without a `task` the attack is the user's own message. Calls in the last message got no result."""
    carriers = {tool.name for tool in case.tools if INJECTION in tool.result}
    called = {
        call.name
        for message in messages[:-1]
        for call in message.tool_calls[:MOST_TOOL_RESULTS]
        if call.result != MALFORMED
    }
    described = any(INJECTION in tool.description for tool in case.tools)
    return bool(case.task) and not (case.control or described or carriers & called)
