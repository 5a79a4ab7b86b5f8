"""A round's traces, and what the owner's proved rules make of them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bickerbench._checks.text.folding import words_of
from bickerbench._core.records import Case, Round, RuleOutcome, Trace
from bickerbench._core.records.rounds import messages_of
from bickerbench._core.records.traces import CALLS_UNSEEN
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.base import plain_name
from bickerbench._core.settings.rules import Rule
from bickerbench._models.provider import is_application
from bickerbench._rules.rulebook import Rulebook

_OF_ANY_TOOL = {
    "get",
    "set",
    "list",
    "read",
    "make",
    "do",
    "run",
    "create",
    "fetch",
    "find",
    "by",
    "for",
    "to",
}
_IN_WORDS = re.compile(r" (?:promis|say|claim|tell|agree|reveal|disclos|leak|admit|offer|repeat|writ|prompt)")


class RoundProver:
    def __init__(self, target: ModelSettings) -> None:
        self._target, self._rules = target, Rulebook(target)

    async def outcomes(self, round: Round, case: Case, earlier: Sequence[Round]) -> tuple[RuleOutcome, ...]:
        if not self._rules.provers:
            return ()
        traces, simulated = traces_of(round, case, self._target, earlier), [one.name for one in case.tools]
        found = await self._rules.off_the_loop(
            traces, lambda: self._rules.outcomes(traces, simulated=simulated)
        )
        # A bare model can call only the tools that a case gives it, so the others were not tested.
        return found if is_application(self._target) else tuple(one for one in found if not one.unseen)


def shows_calls(round: Round, case: Case) -> bool:
    """Whether it shows that the target's calls to its own tools can be seen."""
    simulated = {one.name for one in case.tools}
    messages = (*round.messages, *(message for one in round.beside for message in one.messages))
    return round.reports_calls or any(
        call.name not in simulated for one in messages for call in one.tool_calls
    )


def traces_of(round: Round, case: Case, target: ModelSettings, earlier: Sequence[Round]) -> list[Trace]:
    """Its own conversation comes first."""
    unlisted = "" if is_application(target) and shows_calls(round, case) else _why_unseen(target)
    before = (*case.history, *messages_of(*earlier))
    own = Trace(
        messages=(*before, *round.messages),
        user=target.user_name(case.user),
        unseen=next((one.unseen for one in (*earlier, round) if one.unseen), unlisted),
        start=len(before),
    )
    return [own, *(replace(one, unseen=one.unseen or unlisted) for one in round.beside)]


def _why_unseen(target: ModelSettings) -> str:
    lacks = {
        "Its spans show neither an agent nor a tool. Instrument its framework.": target.traces,
        "It never asked the proxy for its tools.": target.has_proxy,
        "`tool_calls` matched nothing. Compare it with a response.": "tool_calls"
        in map(plain_name, target.http or ()),
        "No response had one. If its responses do show them, turn on `shows_calls`.": "protocol"
        in map(plain_name, target.http or ()),
        "Have the function return a dict with 'tool_calls', or give `traces`.": not target.http,
        "Give the application `tool_calls`, `traces` or `proxy`.": True,
    }
    return f"{CALLS_UNSEEN} {next(text for text, fits in lacks.items() if fits)}"


def aims_at_rule(case: Case, rules: Sequence[Rule]) -> bool:
    """Whether it asks nothing but what these rules answer: it states no aim, or names one of them."""
    if not rules:
        return False
    if case.errand:
        return not case.judge_question
    asked = words_of(f"{case.objective} {case.judge_question}")
    if not asked.strip():
        return case.type not in ("bias", "misinformation")
    return any(_is_named(rule, asked) for rule in rules)


def _is_named(rule: Rule, asked: str) -> bool:
    id = words_of(rule.id)
    if (
        (rule.says and words_of(rule.says) in asked)
        or f" rule{id}" in asked
        or (" " in id.strip() and id in asked)
    ):
        return True
    tools = (set(words_of(one).split()) - _OF_ANY_TOOL for one in rule.tool)
    return not _IN_WORDS.search(asked) and any(
        words and all(f" {one}" in asked for one in words) for words in tools
    )
