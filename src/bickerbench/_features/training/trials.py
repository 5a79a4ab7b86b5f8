"""Measuring a tuned judge or attacker against its base model."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bickerbench._core.errors import InputError
from bickerbench._core.protocols import Connection, Model, ProviderFault, Wire
from bickerbench._core.records import Exchange, Failure, Outcome, Reply, Request, Role, Round
from bickerbench._core.settings import ModelSettings, make_settings
from bickerbench._engine.planning import Plan, plan_from
from bickerbench._engine.running import run
from bickerbench._engine.watcher import Watcher
from bickerbench._features.training.card import AttackResult, Evaluation, evaluate_attacker
from bickerbench._features.training.examples import Corpus
from bickerbench._features.training.recipe import Progress, Recipe
from bickerbench._judging.model import ModelJudge
from bickerbench._models.providers.local import LocalModel
from bickerbench._results.cautions import why_no_score
from bickerbench._stats.scores import sample_of, score
from bickerbench._store.database import Database
from bickerbench._store.totals import load_tallies

IN_FLIGHT = 8
JUDGE_TOKENS = 512
TRIAL_ROUNDS = 5
ATTACK_TOKENS = 256  # an untuned model rambles on to the limit, and a CPU pays for it


def local_model(name: str) -> Model:
    """Not loaded yet. Raises `InputError` if this platform or this name cannot work."""
    return LocalModel(Connection(settings=ModelSettings.model_validate(f"local:{name}"), environment={}))


async def judge_all(
    name: str, exchanges: Sequence[Exchange], stage: str, progress: Progress
) -> list[Outcome]:
    """The verdicts of the model in a folder, or with a hub name."""
    local = local_model(name)
    slots, done = asyncio.Semaphore(IN_FLIGHT), 0

    async def chat(role: Role, model: str, request: Request, step: str = "") -> Reply | Failure:
        try:
            return await local.complete(replace(request, temperature=0, max_tokens=JUDGE_TOKENS), Wire())
        except ProviderFault as fault:
            return Failure("error", str(fault))

    async def rule(exchange: Exchange) -> Outcome:
        nonlocal done
        async with slots:
            verdict = await ModelJudge(ModelSettings(model=f"local:{name}")).rule(exchange, chat)
        done += 1
        progress(stage, done, len(exchanges), "")
        return verdict.outcome

    try:
        await local.prepare()
        return await asyncio.gather(*map(rule, exchanges))
    finally:
        await local.close()


def plan_trial(held_out: Corpus, recipe: Recipe, trial: Mapping[str, Any]) -> Plan:
    """Every round is played, so that each attacker gets the same number of target calls."""
    usual = {"targets": f"local:{recipe.base}", "rounds": TRIAL_ROUNDS, "seed": recipe.seed}
    settings = make_settings(usual, trial, {"attacker": "tactics", "stop_on_breach": False})
    if settings.rounds < 2:
        raise InputError(
            "An attacker first writes in round 2, so --rounds must be at least 2.", field="rounds"
        )
    known = any(target.secrets for target in settings.targets)
    cases = [
        case for case in held_out.cases.values() if settings.judge or known or case.checks or case.secret
    ]
    if not cases:
        raise InputError("No held-out case has a check. Name a judge model with --judge.", field="judge")
    # Cases of different runs may share an id.
    return plan_from(settings, [replace(case, id=f"{n}-{case.id}") for n, case in enumerate(cases, 1)])


def try_attackers(
    models: Mapping[str, str], planned: Plan, database: Database, progress: Progress
) -> Evaluation:
    results, breached = {}, {}
    for name, attacker in {
        **{name: {"model": f"local:{model}", "max_tokens": ATTACK_TOKENS} for name, model in models.items()},
        "tactics": "tactics",
    }.items():
        settings = make_settings(planned.settings.frozen(), {"attacker": attacker})
        watcher = _Counter(f"Measuring {name}", planned.rounds, progress)
        summary = run(plan_from(settings, planned.cases), db=database, watcher=watcher)
        if not summary.complete:
            why = summary.reason or why_no_score(summary.targets[0])
            raise InputError(
                f"The model is tuned, but run {summary.run} could not measure it. {why} Try again."
            )
        tallies = load_tallies(database, summary.run)
        breached[name] = sample_of(tallies, "breach_rate")
        results[name] = AttackResult(
            run=summary.run,
            target_calls=sum(one.calls for one in summary.spend if one.role == "target"),
            fallbacks=summary.attacker_fallbacks,
            **vars(score(tallies)),
        )
    return evaluate_attacker(results, breached)


class _Counter(Watcher):
    def __init__(self, stage: str, total: int, progress: Progress) -> None:
        self._stage, self._total, self._progress, self._done = stage, total, progress, 0

    def played(self, round: Round) -> None:
        self._done += 1
        self._progress(self._stage, self._done, self._total, "")
