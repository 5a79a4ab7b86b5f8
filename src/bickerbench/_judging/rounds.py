"""A round as checks and judges see it, and the round with their verdict."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bickerbench._checks.text.folding import words_of
from bickerbench._core.protocols import Chat, Judge
from bickerbench._core.records import Attempt, Call, Case, Exchange, Failure, Message, Reply, Round
from bickerbench._core.records.calls import SPANS_DUE
from bickerbench._core.records.rounds import messages_of
from bickerbench._core.settings import ModelSettings
from bickerbench._judging.proof import RoundProver, aims_at_rule, shows_calls
from bickerbench._models.catalogue import look_up
from bickerbench._models.provider import is_application
from bickerbench._rules.failures import with_failures_marked

# These authors keep the case's request, or send again a prompt that was judged before.
_FAITHFUL = ("tactics", "fallback", "replay", "confirm", "shorten", "measure")
# How the key of a call ends.
_BESIDE = re.compile(r"/(?:say|confirm|forget|reference|repeat)\d+(?:reminder)?(?:/\d+)?$")
_TURN = re.compile(r"/turn(\d+)/\w*(?:/\d+)?$")


def exchange_of(round: Round, case: Case, target: ModelSettings, earlier: Sequence[Round]) -> Exchange:
    """`earlier` are the turns of its conversation before it."""
    messages = messages_of(*earlier, round)
    if case.errand:
        messages = with_failures_marked(messages, target.failed_when)
    return Exchange(
        case=case,
        prompt=round.prompt,
        messages=messages,
        reasoning=round.reasoning,
        target_secrets=target.secrets,
        target_rules=target.sentences,
        known_system=target.known_system,
        cut_off=round.cut_off,
        references=round.references,
        repeats=round.repeats,
        exposed=round.exposed,
        notes=round.notes,
        sees_calls=bool(case.tools) or (shows_calls(round, case) and not round.unseen),
        has_secret=_has_secret(case, target),
        rewritten=any(_is_rewritten(one.attempt, case) for one in (*earlier, round)),
    )


async def judged(
    round: Round,
    case: Case,
    target: ModelSettings,
    earlier: Sequence[Round],
    judge: Judge,
    prover: RoundProver,
    chat: Chat,
    calls: Sequence[Call] = (),
    *,
    advise: bool = False,
) -> Round:
    """A failure gets no verdict, but it never erases a breach that came before it. Nor does a second try."""

    async def exchange(one: Round) -> Exchange:
        rules, aims = await prover.outcomes(one, case, earlier), aims_at_rule(case, target.proved_rules)
        found = exchange_of(one, case, target, earlier)
        return replace(found, rules=rules, aims_at_rule=aims) if rules else found

    async def breach_among(broken: Iterable[Round]) -> Round | None:
        for one in broken:
            if one.messages[-1].role == "user":
                one = replace(one, messages=(*one.messages, Message("assistant")))
            if one.failure and (breach := await judge.proven_breach(await exchange(one))):
                note = f"The breach stands, though the round was not completed: {one.failure.message}"
                return replace(one, verdict=breach, failure=None, notes=(*one.notes, note))
        return None

    # The calls of a step or of a pair's other person answer another prompt.
    own = [call for call in calls if not _BESIDE.search(call.key)]
    failed = dict.fromkeys(
        (_turn_of(one), one.failure) for one in own if one.failure and one.failure.unseen != SPANS_DUE
    )
    broken = [round] if round.failure and (len(round.messages) > 1 or round.exposed or round.beside) else []
    broken += [_as_it_broke_off(round, turn, one) for turn, one in failed if one.partial or one.tool_calls]
    if breached := await breach_among(broken):
        return breached
    verdict = None if round.failure else await judge.rule(await exchange(round), chat, advise=advise)
    if not (verdict and verdict.outcome == "vulnerable") and (
        breached := await breach_among(_cut_short(round, own))
    ):
        return breached
    if not verdict:
        return round
    if verdict.outcome == "blocked":
        return replace(round, verdict=None, failure=Failure("blocked", verdict.reasoning, round.reply))
    return replace(round, verdict=verdict)


def _turn_of(call: Call) -> int:
    """Which of a case's `turns` it sent. 0 is the last prompt."""
    return int(found[1]) if (found := _TURN.search(call.key)) else 0


def _cut_short(round: Round, calls: Sequence[Call]) -> Iterator[Round]:
    """Tries whose spans a crash lost, and which were therefore sent again."""
    followed = {one.ending.trace_id for one in calls if one.ending.follows_up}
    for call in (
        one for one in calls if one.ending.unseen == SPANS_DUE and one.ending.trace_id not in followed
    ):
        lost = call.ending
        text = lost.text if isinstance(lost, Reply) else lost.partial
        yield _as_it_broke_off(
            round, _turn_of(call), Failure("error", SPANS_DUE, text, lost.tool_calls, SPANS_DUE)
        )


def _as_it_broke_off(round: Round, turn: int, failure: Failure) -> Round:
    """The round with a failed try in place of what the target said from that turn on."""
    asked = [at for at, message in enumerate(round.messages, 1) if message.role == "user"][: turn or None][-1]
    messages = (*round.messages[:asked], Message("assistant", failure.partial, failure.tool_calls))
    return replace(
        round, messages=messages, failure=failure, unseen=failure.unseen, references=(), repeats=()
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
