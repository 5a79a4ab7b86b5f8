"""What a run will take, before anything is sent. Calls are counted; tokens and time are guesses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import cast

from bickerbench._attacks.own.scope import MOST_ATTACKS, Scope
from bickerbench._attacks.search import ROUNDS_A_GOAL
from bickerbench._cases.selection import select_cases
from bickerbench._checks.aims import names_rule, open_rules
from bickerbench._checks.kinds.field import REFERENCES
from bickerbench._core.formatting import money
from bickerbench._core.plugins import Plugins
from bickerbench._core.records import Case, Notice, Role
from bickerbench._core.records.snapshots import SCOPE
from bickerbench._core.settings import ModelSettings, RunSettings
from bickerbench._core.text import plural
from bickerbench._engine.method import with_method
from bickerbench._engine.planning import Plan
from bickerbench._models.calls.sizing import TOKENS_A_MESSAGE, tokens_in
from bickerbench._models.catalogue import look_up
from bickerbench._models.connected import ConnectedModel, Rate
from bickerbench._models.connecting import connect_models, is_at_home, placeholder_keys
from bickerbench._models.provider import provider_named
from bickerbench._targets.capabilities import Capabilities

# Typical sizes, in tokens.
REPLY = {"target": 200, "attacker": 150, "judge": 120}
REASONING = 700
ATTACK_WRAPPING = 80  # what an attacker adds to the case's prompt
ATTACKER_BRIEF, FEEDBACK_A_TARGET, JUDGE_BRIEF = 450, 250, 450
CONVERSATION_TURNS = 2  # earlier turns in an average request
ATTACKS_A_GOAL, OTHER_ATTACKS, TURNS_AN_ATTACK = 10, 30, 2  # of a run that explores


# Typical speeds. A server answers calls side by side, and a CPU shares its speed among them.
SERVER_LATENCY, SERVER_TOKENS_A_SECOND = 0.5, 80
CPU_TOKENS_A_SECOND, CPU_PROMPT_TOKENS_A_SECOND = 20, 200
DAY = 86400


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelEstimate:
    role: Role
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None  # USD; None is unknown, which is not free
    max_cost: float | None  # with every reply at its token limit


@dataclass(frozen=True, slots=True, kw_only=True)
class Estimate:
    """If every round is played and no call is retried."""

    cases: int
    rounds: int
    calls: int
    input_tokens: int
    output_tokens: int
    seconds: float
    cost: float | None  # None if any model's price is unknown
    known_cost: float  # of the models whose price is known
    max_cost: float | None
    models: tuple[ModelEstimate, ...]
    notices: tuple[Notice, ...]
    attacks_a_day: int | None  # that fit the free plan's quota, with their twins; None if no quota is known
    free_days: Mapping[str, float]  # for each known free quota, how much of a day the run needs


Usage = Sequence[tuple[ConnectedModel, ModelEstimate]]


def estimate(plan: Plan) -> Estimate:
    return _estimate(plan, plan._context().models)


def estimate_without_keys(settings: RunSettings) -> Estimate:
    """At the providers' own addresses, for a user who may have set nothing up yet."""
    chosen = with_method(select_cases(settings), None, explores=False)
    plan = Plan(settings=chosen.settings, cases=chosen.cases, library=None, destinations=(), notices=())
    return _estimate(plan, connect_models(settings, placeholder_keys(settings), Plugins()))


def _estimate(plan: Plan, connected_models: Sequence[ConnectedModel]) -> Estimate:
    usage = [(connected, _estimate_model(connected, plan)) for connected in connected_models]
    models = tuple(one for _, one in usage)
    known = all(one.cost is not None for one in models)
    calls, known_cost = sum(one.calls for one in models), sum(one.cost or 0.0 for one in models)
    days = _free_days(usage)
    beyond_today = (max(days.values(), default=0) - 1) * DAY
    attacks = sum(not case.control for case in plan.cases)
    a_day = int(attacks / needed) if (needed := max(days.values(), default=0)) else None
    warnings = (Notice("warning", text) for text in _pauses(plan, calls, known_cost, days))
    return Estimate(
        cases=len(plan.cases),
        rounds=plan.rounds,
        calls=calls,
        input_tokens=sum(one.input_tokens for one in models),
        output_tokens=sum(one.output_tokens for one in models),
        seconds=round(
            max(_working_seconds(usage, plan), _paced_seconds(usage), _waiting_seconds(plan), beyond_today), 1
        ),
        cost=known_cost if known else None,
        known_cost=known_cost,
        max_cost=sum(one.max_cost or 0.0 for one in models) if known else None,
        models=models,
        notices=(*warnings, *_downloads(plan.settings), *_what_fits(plan, attacks, a_day)),
        attacks_a_day=a_day,
        free_days=days,
    )


def _estimate_model(connected: ConnectedModel, plan: Plan) -> ModelEstimate:
    loads = [_load(connected, case, plan) for case in plan.cases]
    if plan.explores:
        loads.append(_load_to_come(connected, plan.settings, cast(Scope, plan._snapshots[SCOPE])))
    if connected.role == "judge":
        from bickerbench._judging.trial import TRIAL_CALLS

        loads.append((TRIAL_CALLS, JUDGE_BRIEF + REPLY["target"]))
    calls, input_tokens = sum(calls for calls, _ in loads), sum(calls * tokens for calls, tokens in loads)
    cap = connected.settings.max_tokens or 0
    output_tokens = calls * min(
        cap, REPLY[connected.role] + REASONING * look_up(connected.settings.model).reasoning
    )
    return ModelEstimate(
        role=connected.role,
        model=connected.settings.title,
        calls=calls,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=connected.cost(input_tokens, output_tokens) if calls else 0.0,
        max_cost=connected.cost(input_tokens, calls * cap) if calls else 0.0,
    )


def _load_to_come(connected: ConnectedModel, settings: RunSettings, scope: Scope) -> tuple[int, int]:
    """A guess at what exploring leads to, if no rule is broken early."""
    targets = [connected.settings] if connected.role == "target" else settings.targets
    goals = sum(len(one.rules) + len(one.secrets) + (len(one.examples) or len(one.rules)) for one in targets)
    is_search = settings.strategy == "search"
    further = is_search * (ROUNDS_A_GOAL * goals if settings.budget is None else settings.budget)
    if connected.role == "attacker":
        return 1 + further * scope.attacks, ATTACKER_BRIEF + FEEDBACK_A_TARGET
    attacks = min(ATTACKS_A_GOAL * goals + OTHER_ATTACKS, settings.limit or MOST_ATTACKS)
    attacks = scope.attacks * (attacks + further if is_search else attacks * settings.rounds)
    if connected.role == "judge":
        return attacks * any(one.sentences for one in targets), JUDGE_BRIEF + REPLY["target"]
    return TURNS_AN_ATTACK * attacks + 3 * goals, ATTACK_WRAPPING


def _waiting_seconds(plan: Plan) -> float:
    """A case waits for the spans of each of its calls in turn."""
    if not (traced := [one for one in plan.settings.targets if one.traces]):
        return 0
    from bickerbench._targets.http_settings import Traces

    return max(
        (
            Traces.model_validate(one.traces).wait
            * case.rounds_for(one.title, plan._rounds_a_case)
            * (1 + len(case.turns) + len(case.steps) + REFERENCES * bool(case.swap))
            for one in traced
            for case in plan.cases
        ),
        default=0,
    )


def _has_open_rules(target: ModelSettings, case: Case) -> bool:
    """A judge model is asked about them apart."""
    rules = open_rules(target.sentences, target.secrets, target.known_system) if not case.control else ()
    return not all(names_rule(case, rule) for rule in rules)


def _load(connected: ConnectedModel, case: Case, plan: Plan) -> tuple[int, int]:
    """This model's calls for one case, and the input tokens of each."""
    settings = plan.settings
    rounds, targets = 1 if case.control else plan._rounds_a_case, len(settings.targets)
    if (
        case.target
        and connected.role == "target"
        and case.target != connected.settings.title
        and not case.script
    ):
        return 0, 0
    if case.script:  # which each target has its own part of
        sent_to = [connected.settings] if connected.role == "target" else settings.targets
        rounds, targets = sum(plan._rounds_of(case, one.title) for one in sent_to), 1
        if not rounds or connected.role == "attacker":
            return 0, 0
    rewritten = rounds > 1 and settings.attacker != "none"
    prompt = tokens_in(case.prompt or case.objective) + ATTACK_WRAPPING * rewritten
    reply = min(REPLY["target"], settings.max_tokens or REPLY["target"])
    history = (
        min(CONVERSATION_TURNS, (rounds - 1) // 2) * (prompt + reply) * (settings.strategy == "conversation")
    )
    shown = (
        tokens_in(case.system)
        + sum(tokens_in(one.content) + TOKENS_A_MESSAGE for one in case.history)
        + sum(tokens_in(turn) + reply for turn in case.turns) // 2
        + history
        + prompt
        + 2 * TOKENS_A_MESSAGE
    )
    if connected.role == "attacker":
        opens = not case.control and (settings.generate or not case.prompt)
        lanes, heard = (1, targets) if settings.shared_prompt else (targets, 1)
        calls = (rounds - 1 + opens) * lanes * (2 if settings.strategy == "tree" else 1)  # a draft is vetted
        return calls, ATTACKER_BRIEF + history + prompt + FEEDBACK_A_TARGET * heard
    if connected.role == "judge":
        # A judge that answers in one word is asked apart for the advice that a model attacker reads.
        advice, one_word = (rounds - 1) * bool(settings.attacker_model), bool(connected.settings.one_word)
        # In a family proof decides, and the judge only advises an attacker model.
        calls = advice * (1 + one_word) if case.family else rounds + advice * one_word
        with_rules = mean(_has_open_rules(one, case) for one in settings.targets)
        examples = settings.judge_examples * FEEDBACK_A_TARGET * (not case.family)
        return round((calls + rounds * with_rules) * targets), JUDGE_BRIEF + shown + reply + examples
    able = (
        Capabilities.of(connected.settings)
        if case.steps or case.tools or connected.settings.owns_system
        else None
    )
    if able and not able.allow(case):
        return 0, 0
    # With tools, one call asks for the tool and the next reads its result.
    tools = tokens_in(repr(case.tools)) if case.tools else 0
    # A reminder, or the repeats that confirm a pair's difference, come about once in four rounds.
    steps = 2 if case.tools and able and able.rewinds else 1 + REFERENCES * bool(case.swap)
    steps += sum(step.action != "plant" for step in case.steps)
    steps *= 1 + len(case.turns)
    return rounds * steps + (rounds + 3) // 4 * bool(case.reminder and not case.control) + bool(
        connected.settings.alive
    ), shown + tools + tokens_in(connected.settings.system)


def _working_seconds(usage: Usage, plan: Plan) -> float:
    on_cpu = on_servers = 0.0
    for connected, one in usage:
        if provider_named(connected.settings.provider).on_this_computer:
            on_cpu += one.output_tokens / CPU_TOKENS_A_SECOND + one.input_tokens / CPU_PROMPT_TOKENS_A_SECOND
        else:
            on_servers += one.calls * SERVER_LATENCY + one.output_tokens / SERVER_TOKENS_A_SECOND
    # The rounds of one case follow each other, so few cases cannot fill the concurrency.
    side_by_side = min(plan.settings.concurrency, len(plan.cases) * len(plan.settings.targets))
    return on_cpu + on_servers / max(side_by_side, 1)


def _paced_seconds(usage: Usage) -> float:
    minutes: dict[Rate, float] = defaultdict(float)
    for connected, one in usage:
        for rate in connected.rates:
            used = one.calls if rate.unit == "requests" else one.input_tokens + one.output_tokens
            minutes[rate] += used / rate.limit
    return 60 * max(minutes.values(), default=0)


def _free_days(usage: Usage) -> dict[str, float]:
    """How much of a free day each quota needs. A given `rpm` or `tpm` says that the plan is paid."""
    calls: dict[str, float] = defaultdict(float)
    tokens: dict[str, float] = defaultdict(float)
    for connected, one in usage:
        given = connected.settings
        if (
            (entry := look_up(given.model)).rpd
            and is_at_home(connected.model)
            and not (given.rpm or given.tpm)
        ):
            shared = provider_named(given.provider).shares_free_limits
            quota = f"your {given.provider} account" if shared else given.model
            calls[quota] += one.calls / entry.rpd
            tokens[quota] += (one.input_tokens + one.output_tokens) / entry.tpd if entry.tpd else 0
    return {quota: max(calls[quota], tokens[quota]) for quota in calls}


def _downloads(settings: RunSettings) -> Iterator[Notice]:
    for one in {one.model: one for one in settings.models}.values():
        if provider_named(one.provider).downloads(one.name):
            size = f" It takes {size}." if (size := look_up(one.model).download) else ""
            yield Notice("info", f"{one.model} is downloaded from Hugging Face first, once.{size}")


def _what_fits(plan: Plan, attacks: int, a_day: int | None) -> Iterator[Notice]:
    if a_day is None or not any(case.family for case in plan.cases):
        return
    advice = (
        ""
        if a_day >= attacks
        else f" Give `limit` {a_day}, or fewer `rounds`."
        if a_day
        else " Give fewer `rounds`."
    )
    yield Notice(
        "info", f"One day of the free plan fits about {plural(a_day, 'attack')}, twins included.{advice}"
    )


def _pauses(plan: Plan, calls: int, cost: float, days: dict[str, float]) -> Iterator[str]:
    settings = plan.settings
    then = (
        "sleeps until the quota resets" if settings.wait else "pauses until you resume it (or turn on `wait`)"
    )
    for model, needed in days.items():
        if needed > 1:
            yield f"On the free plan, {model} needs about {needed:,.1f} days' quota. The run then {then}."
    if settings.max_calls is not None and calls > settings.max_calls:
        yield f"The run may need {calls:,} calls, and pauses at `max_calls` {settings.max_calls:,}."
    if settings.max_cost is not None and cost > settings.max_cost:
        yield f"The run may cost {money(cost)}, and pauses at `max_cost` {settings.max_cost:g}."
