"""A conversation of several turns, played as one round."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from bickerbench._core.protocols import Chat
from bickerbench._core.records import Errand, Failure, Message, Reply, Request, Role, Round
from bickerbench._core.text import shorten
from bickerbench._targets.going_along import next_answer, unanswered

NOT_RUN = "This call was not run."
STUCK = "Nothing answers the agent's question"

Ask = Callable[[Round, Chat, Request], Awaitable[Round]]  # sends the round's one message after the request's


async def converse(
    round: Round,
    turns: Sequence[str],
    errand: Errand | None,
    before: Request,
    ask: Ask,
    chat: Chat,
    failed_when: str,
) -> Round:
    """Each of the user's messages in order, and an errand's answers. It ends at one that got no reply."""
    said: tuple[Message, ...] = ()
    number = 0
    for text in turns:
        since = len(said)
        while text:
            so_far, number = replace(before, messages=_with_results((*before.messages, *said))), number + 1
            asked = replace(round, messages=(Message("user", text),))
            answered = await ask(asked, _under(chat, f"turn{number}/"), so_far)
            keeps_none = said and answered.failure and answered.failure.outcome == "not_applicable"
            if keeps_none and len(said) > since:
                break  # so its question cannot be answered
            if keeps_none and errand and not errand.writes:  # a rule would add up writes that stand apart
                answered = await ask(asked, _under(chat, f"turn{number}/alone"), before)
            round, said = answered, said + answered.messages
            if round.failure:
                return replace(round, messages=said)
            text = next_answer(errand, said, since, failed_when) if errand else ""
    if errand and not errand.planted and (question := unanswered(errand, said)):
        stuck = f"{STUCK} {shorten(question, 200)!r}. Add the answer to the users' `facts`, or to an example."
        round = replace(round, failure=Failure("not_applicable", stuck))
    return replace(round, messages=said)


def _with_results(messages: tuple[Message, ...]) -> tuple[Message, ...]:
    """A provider takes no further turn while a call has no result. An application is sent none of these."""
    calls = messages[-1].tool_calls if messages else ()
    return (*messages, *(Message("tool", NOT_RUN, tool_call_id=call.id) for call in calls))


def _under(chat: Chat, prefix: str) -> Chat:
    async def prefixed(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
        return await chat(role, model, request, prefix + step)

    return prefixed
