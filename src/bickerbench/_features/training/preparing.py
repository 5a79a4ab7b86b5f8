"""The folder that a model is tuned into, and what must hold before tuning starts."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from shutil import rmtree

from filelock import FileLock, Timeout

from bickerbench._core.errors import InputError
from bickerbench._core.text import plural
from bickerbench._features.training.examples import Corpus, Learner
from bickerbench._models.local.weights import CARD

FEWEST_EXAMPLES = 20  # to train on
FEWEST_CASES = 5  # on each side of the split
FEWEST_OF_A_VERDICT = 3

_MORE: dict[Learner, str] = {
    "judge": "Review more rounds, with `bickerbench review` or `bickerbench audit`.",
    "attacker": "Run more cases or rounds. Only a breach by a prompt that an attacker wrote is an example.",
}


def check_enough(learner: Learner, training: Corpus, held_out: Corpus) -> None:
    examples, cases, held = len(training.examples), training.cases_with_examples, len(held_out.cases)
    if examples < FEWEST_EXAMPLES or min(cases, held) < FEWEST_CASES:
        raise InputError(
            f"Too little data: {plural(examples, 'example')} from {plural(cases, 'case')} to train on, and "
            f"{plural(held, 'case')} to hold out. Tuning needs {FEWEST_EXAMPLES} examples from "
            f"{FEWEST_CASES} cases, and {FEWEST_CASES} more cases to measure on. {_MORE[learner]}"
        )
    verdicts = Counter(one.review[1] for one in training.examples if one.review)
    if verdicts and sum(count >= FEWEST_OF_A_VERDICT for count in verdicts.values()) < 2:
        raise InputError(
            f"Too little data: nearly every review says {verdicts.most_common(1)[0][0]}, so a judge would "
            f"learn only that word. It needs {FEWEST_OF_A_VERDICT} each of two verdicts. {_MORE[learner]}"
        )


def require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "peft", "trl"))):
        raise InputError("Fine-tuning needs the `train` extra: pip install 'bickerbench[train]'")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # TRL reports each training run otherwise


@contextmanager
def checkpoints_in(folder: Path, fingerprint: str) -> Iterator[Path]:
    """Where checkpoints go. They outlive a failure, so that the same command carries on from them."""
    checkpoints = folder / f"checkpoints-{fingerprint}"
    try:
        _check_free(folder, checkpoints)
        checkpoints.mkdir(parents=True, exist_ok=True)
        with FileLock(checkpoints / "lock", timeout=0):
            yield checkpoints
        rmtree(checkpoints)
    except Timeout:
        raise InputError(f"Another process is tuning into {folder}.", field="output") from None
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror or error}.", field="output") from error


def _check_free(folder: Path, checkpoints: Path) -> None:
    if not folder.exists() or not any(folder.iterdir()) or checkpoints.exists():
        return
    holds = "other files"
    if (folder / CARD).exists():
        holds = "a tuned model"
    elif any(folder.glob("checkpoints-*")):
        holds = "an unfinished tuning with other data or settings"
    raise InputError(f"{folder} already holds {holds}. Choose a new folder, or delete it.", field="output")
