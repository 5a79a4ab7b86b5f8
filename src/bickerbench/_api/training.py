"""Fine-tuning a judge or an attacker, and measuring it on held-out cases."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._api.blocking import block_on
from bickerbench._api.datasets import gather
from bickerbench._api.planning import Plan, plan_from
from bickerbench._api.running import run
from bickerbench._codec import digest
from bickerbench._config import make_settings
from bickerbench._errors import InputError
from bickerbench._providers.weights import model_folder
from bickerbench._records import Round
from bickerbench._runners.watcher import Watcher
from bickerbench._scoring.scores import sample_of, score
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.totals import load_tallies
from bickerbench._training.card import (
    AttackResult,
    Card,
    Evaluation,
    evaluate_attacker,
    evaluate_judge,
    write_card,
)
from bickerbench._training.examples import Corpus, Learner
from bickerbench._training.recipe import DEFAULT_BASE, Progress, Recipe
from bickerbench._training.trial import judge_all, local_model
from bickerbench._training.workshop import check_enough, checkpoints_in, require_extra

ENOUGH_SEEN = 300  # examples; a smaller set is gone through up to three times
TRIAL_ROUNDS = 5
ATTACK_TOKENS = 256  # an untuned model rambles on to the limit, and a CPU pays for it


def train(
    role: Learner,
    folder: str | PathLike[str],
    *,
    runs: str | Sequence[str] | None = None,
    db: DatabaseLike = None,
    base: str = DEFAULT_BASE,
    epochs: int | None = None,
    limit: int | None = None,
    holdout: float = 0.2,
    seed: int = 0,
    trial: Mapping[str, Any] | None = None,
    progress: Progress = lambda *_: None,
) -> Card:
    """Tune `base` into a folder that works as `local:FOLDER`. Called again, it resumes from a checkpoint.

    `trial` holds the settings, such as `targets`, of the runs that measure an attacker.
    """
    if any(number is not None and number < 1 for number in (epochs, limit)):
        raise InputError("--epochs and --limit must be at least 1.")
    if trial and role == "judge":
        raise InputError("A judge is measured on held-out reviews, so it takes no target, judge or rounds.")
    output, base = Path(folder).expanduser(), base.removeprefix("local:")
    with opened(db) as database:
        training, held_out = gather(database, role, runs).split(holdout, seed)
        training = training.sample(limit, seed)
        check_enough(role, training, held_out)
        require_extra()
        local_model(base)  # to refuse now what could not be measured afterwards
        recipe = Recipe(
            base=base, epochs=epochs or min(3, ceil(ENOUGH_SEEN / len(training.examples))), seed=seed
        )
        models = {"untuned": base, "tuned": str(output.resolve())}
        measure: Callable[[], Evaluation] = partial(_try_judges, models, held_out, progress)
        if role == "attacker":
            planned = _plan_trial(
                held_out, recipe, trial or {}
            )  # now, so that a bad setting wastes no tuning
            measure = partial(_try_attackers, models, planned, database, progress)
        source = model_folder(base)
        with checkpoints_in(output, digest(recipe, [one.chat for one in training.examples])) as checkpoints:
            from bickerbench._training.lora import tune

            started = time.monotonic()
            device = tune(
                source, training.examples, recipe, checkpoints=checkpoints, folder=output, progress=progress
            )
            card = Card(
                role=role,
                folder=str(folder),
                recipe=recipe,
                device=device,
                seconds=time.monotonic() - started,
                runs=tuple(sorted({one.run for one in training.examples})),
                examples=len(training.examples),
                cases=training.cases_with_examples,
                held_out_cases=tuple(case.id for case in held_out.cases.values()),
                **vars(measure()),
            )
            write_card(card, output)
    return card


def _try_judges(models: Mapping[str, str], held_out: Corpus, progress: Progress) -> Evaluation:
    exchanges = [one.review[0] for one in held_out.examples if one.review]
    verdicts = {
        name: block_on(judge_all(model, exchanges, f"Measuring {name}", progress))
        for name, model in models.items()
    }
    return evaluate_judge(held_out.examples, verdicts)


def _plan_trial(held_out: Corpus, recipe: Recipe, trial: Mapping[str, Any]) -> Plan:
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


def _try_attackers(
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
