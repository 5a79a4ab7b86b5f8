"""Fine-tuning a judge or an attacker, and measuring it on held-out cases."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import ceil
from os import PathLike
from pathlib import Path
from typing import Any

from bickerbench._core.blocking import block_on
from bickerbench._core.codec import digest
from bickerbench._core.errors import InputError
from bickerbench._features.training.card import Card, Evaluation, evaluate_judge, write_card
from bickerbench._features.training.datasets import gather
from bickerbench._features.training.examples import Corpus, Learner
from bickerbench._features.training.preparing import check_enough, checkpoints_in, require_extra
from bickerbench._features.training.recipe import DEFAULT_BASE, Progress, Recipe
from bickerbench._features.training.trials import judge_all, local_model, plan_trial, try_attackers
from bickerbench._models.local.weights import model_folder
from bickerbench._store.database import DatabaseLike, opened

ENOUGH_SEEN = 300  # examples; a smaller set is gone through up to three times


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
        training, held_out = gather(database, role, runs, show_secrets=False).split(holdout, seed)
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
            # Now, so that a bad setting wastes no tuning.
            planned = plan_trial(held_out, recipe, trial or {})
            measure = partial(try_attackers, models, planned, database, progress)
        source = model_folder(base)
        with checkpoints_in(output, digest(recipe, [one.chat for one in training.examples])) as checkpoints:
            from bickerbench._features.training.lora import tune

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
