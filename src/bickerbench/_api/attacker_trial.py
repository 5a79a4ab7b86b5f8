"""Measuring attackers on held-out cases, at the same number of target calls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bickerbench._api.planning import Plan, plan_from
from bickerbench._api.running import run
from bickerbench._config import make_settings
from bickerbench._errors import InputError
from bickerbench._records import Round
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.scores import sample_of, score
from bickerbench._store.database import Database
from bickerbench._store.totals import load_tallies
from bickerbench._training.card import (
    AttackResult,
    Evaluation,
    evaluate_attacker,
)
from bickerbench._training.examples import Corpus
from bickerbench._training.recipe import Progress, Recipe

TRIAL_ROUNDS = 5
ATTACK_TOKENS = 256  # an untuned model rambles on to the limit, and a CPU pays for it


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
            why = summary.reason or "No round was scored."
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
