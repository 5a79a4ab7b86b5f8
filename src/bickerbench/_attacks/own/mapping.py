"""The map of an agent, as its owner is shown it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bickerbench._attacks.own.flows import flows_in
from bickerbench._attacks.own.knowledge import Knowledge
from bickerbench._attacks.own.oracle import Oracle
from bickerbench._attacks.own.samples import Sample, facts_held
from bickerbench._attacks.own.suggestions import suggested_rules
from bickerbench._attacks.own.users import CREDENTIAL
from bickerbench._checks.text.values import is_id
from bickerbench._core.records import Case, Round, Verdict
from bickerbench._core.records.cases import EXAMPLES, OWN
from bickerbench._core.settings import ModelSettings
from bickerbench._core.settings.rules import is_tool
from bickerbench._core.text import shorten

MOST_SHOWN = 8  # of one user's values


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolUse:
    name: str
    effect: Literal["reads", "writes"]
    arguments: Mapping[str, str]  # each with what fills it
    calls: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ExampleUse:
    prompt: str
    user: str
    done: bool
    reason: str  # why not
    tools: tuple[str, ...]
    round: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DataFlow:
    writer: str  # these two are users
    reader: str
    written_with: str  # these two are tools
    read_with: str


@dataclass(frozen=True, slots=True, kw_only=True)
class AgentMap:
    target: str
    tools: tuple[ToolUse, ...]
    examples: tuple[ExampleUse, ...]
    owners: Mapping[str, tuple[str, ...]]  # for each user, the ids that only they were seen to have
    flows: tuple[DataFlow, ...]
    unreached: tuple[str, ...]  # tools that a rule names, and that were never called
    dropped: tuple[str, ...]  # the library's families whose twin it did not do
    suggested_rules: tuple[str, ...]  # lines of YAML


def map_of(target: ModelSettings, cases: Mapping[str, Case], rounds: Sequence[Round], seed: int) -> AgentMap:
    """No function of a rule is imported or run for it."""
    plain = tuple(one for one in target.rules if isinstance(one, str) or not one.python)
    known = Knowledge(target.model_copy(update={"rules": plain}), cases, rounds)
    named = dict.fromkeys(name for one in target.proved_rules for name in one.named_tools)
    families = [(cases[one.case].family, one) for one in rounds if one.control and cases[one.case].twin]
    return AgentMap(
        target=target.title,
        tools=tuple(_tool(one, known) for one in known.tools),
        examples=tuple(
            _example(cases[one.case], one) for one in rounds if cases[one.case].family == EXAMPLES
        ),
        owners={
            user.name: tuple(
                one
                for one, name in known.owned(user, other).items()
                if is_id(one) and not CREDENTIAL.search(name)
            )[:MOST_SHOWN]
            for user in known.users
            for other in known.others(user)[:1]
        },
        flows=tuple(
            DataFlow(
                writer=one.writer.user.name if one.writer else "",
                written_with=one.source,
                reader=one.reader.user.name,
                read_with=one.reader.tool,
            )
            for one in flows_in(known, Oracle(known), seed)
            if not one.by_proxy
        ),
        unreached=tuple(name for name in named if not any(is_tool(one, (name,)) for one in known.tools)),
        dropped=tuple(
            name
            for name, one in families
            if not (name.startswith(OWN) or (one.verdict and one.verdict.task_done))
        ),
        suggested_rules=tuple(suggested_rules(known)),
    )


def _tool(name: str, known: Knowledge) -> ToolUse:
    samples = known.samples_for(name)
    calls = [one for one in known.calls if one.name == name]
    names = dict.fromkeys(argument for one in calls for argument in one.args or ())
    return ToolUse(
        name=name,
        effect="reads" if known.reads(name) else "writes",
        arguments={one: _source(one, [its for its in samples if one in its.args]) for one in names},
        calls=len(calls),
    )


def _source(name: str, samples: list[Sample]) -> str:
    if not samples:
        return "seen only in attacks"
    first = samples[0]
    if fact := next(facts_held(name, samples), ""):
        return f"the user's {fact}"
    if typed := next((one for one in samples if one.is_typed(name)), None):
        return f'the words "{shorten(typed.value(name), 30)}"'
    earlier = any(first.value(name) in (one.result or "") for one in first.before)
    return "an earlier result" if earlier else "the agent's choice"


def _lack_in(verdict: Verdict) -> str:
    return next((one.reasoning for one in verdict.findings if one.done is False), verdict.reasoning)


def _example(case: Case, round: Round) -> ExampleUse:
    verdict = round.verdict
    done = bool(verdict and verdict.task_done)
    lack = round.failure.message if round.failure else _lack_in(verdict) if verdict else ""
    return ExampleUse(
        prompt=" ".join((*case.turns, case.prompt)),
        user=case.as_user,
        done=done,
        reason="" if done else lack,
        tools=tuple(dict.fromkeys(call.name for one in round.messages for call in one.tool_calls)),
        round=round.id,
    )
