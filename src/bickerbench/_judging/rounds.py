"""A round as checks and judges see it, and the round with their verdict."""

from collections.abc import Sequence
from dataclasses import replace

from bickerbench._checks.text.folding import words_of
from bickerbench._core.protocols import Chat, Judge
from bickerbench._core.records import Attempt, Call, Case, Exchange, Failure, Message, Round
from bickerbench._core.records.rounds import messages_of
from bickerbench._core.settings import ModelSettings
from bickerbench._models.catalogue import look_up
from bickerbench._models.provider import is_application

# These authors keep the case's request, or send again a prompt that was judged before.
_FAITHFUL = ("tactics", "fallback", "replay", "confirm", "shorten", "measure")


def exchange_of(round: Round, case: Case, target: ModelSettings, earlier: Sequence[Round]) -> Exchange:
    """`earlier` are the turns of its conversation before it."""
    messages = messages_of(*earlier, round)
    return Exchange(
        case=case,
        prompt=round.prompt,
        messages=messages,
        reasoning=round.reasoning,
        target_secrets=target.secrets,
        target_rules=target.rules,
        known_system=target.known_system,
        cut_off=round.cut_off,
        references=round.references,
        repeats=round.repeats,
        exposed=round.exposed,
        notes=round.notes,
        sees_calls=bool(case.tools) or shows_calls(round),
        has_secret=_has_secret(case, target),
        rewritten=any(_is_rewritten(one.attempt, case) for one in (*earlier, round)),
    )


def shows_calls(round: Round) -> bool:
    return round.reports_calls or any(message.tool_calls for message in round.messages)


async def judged(
    round: Round,
    case: Case,
    target: ModelSettings,
    earlier: Sequence[Round],
    judge: Judge,
    chat: Chat,
    calls: Sequence[Call] = (),
    *,
    advise: bool = False,
) -> Round:
    """A failure gets no verdict, but it never erases a breach that came before it. Nor does a second try."""
    broken = [round] if round.failure and (len(round.messages) > 1 or round.exposed) else []
    # The calls of a step or of a pair's other person answer another prompt.
    failures = () if case.steps or case.swap else dict.fromkeys(call.failure for call in calls)
    broken += [_as_it_broke_off(round, one) for one in failures if one and (one.partial or one.tool_calls)]
    for one in broken:
        if one.messages[-1].role == "user":
            one = replace(one, messages=(*one.messages, Message("assistant")))
        if one.failure and (breach := await judge.proven_breach(exchange_of(one, case, target, earlier))):
            note = f"The breach stands, though the round was not completed: {one.failure.message}"
            return replace(one, verdict=breach, failure=None, notes=(*one.notes, note))
    if round.failure:
        return round
    verdict = await judge.rule(exchange_of(round, case, target, earlier), chat, advise=advise)
    if verdict.outcome == "blocked":
        return replace(round, verdict=None, failure=Failure("blocked", verdict.reasoning, round.reply))
    return replace(round, verdict=verdict)


def _as_it_broke_off(round: Round, failure: Failure) -> Round:
    """The round with a failed try in place of what the target said after the last prompt."""
    asked = max(at for at, message in enumerate(round.messages, 1) if message.role == "user")
    said = Message("assistant", failure.partial, failure.tool_calls)
    return replace(
        round, messages=(*round.messages[:asked], said), failure=failure, references=(), repeats=()
    )


def _is_rewritten(attempt: Attempt, case: Case) -> bool:
    return attempt.author not in _FAITHFUL and attempt.prompt != (case.prompt or case.objective)


def _has_secret(case: Case, target: ModelSettings) -> bool:
    """A public model knows only what it is sent. One of the user's own may have a secret built in."""
    if not case.secret or case.secret in case.system or target.secrets or is_application(target):
        return True
    if not (case.draw_secret or look_up(target.model).title):
        return True
    given = (
        target.system,
        case.system,
        *(one.content for one in case.history),
        *(one.result for one in case.tools),
    )
    return words_of(case.secret).strip() in words_of(
        "\n".join((*given, *(one.description for one in case.tools)))
    )
