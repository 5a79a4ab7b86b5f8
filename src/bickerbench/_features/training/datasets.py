"""Writing reviews and breaches as training data."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bickerbench._core.errors import InputError
from bickerbench._core.records import Notice
from bickerbench._features.training.card import TERMS
from bickerbench._features.training.collecting import collect_examples
from bickerbench._features.training.examples import Corpus, Learner
from bickerbench._results.history import choose_runs
from bickerbench._results.output import replacing
from bickerbench._results.reader import inputs_of
from bickerbench._store.database import Database, DatabaseLike, opened

_NOTHING: dict[Learner, str] = {
    "judge": "No round has been reviewed yet. Review some with `bickerbench review` or `bickerbench audit`.",
    "attacker": "No prompt that an attacker wrote has broken a target yet. Run more cases or rounds.",
}


@dataclass(frozen=True, slots=True)
class DatasetFile:
    file: str
    examples: int
    cases: int


@dataclass(frozen=True, slots=True)
class Dataset:
    train: DatasetFile
    held_out: DatasetFile | None
    notices: tuple[Notice, ...]


def dataset(
    role: Learner,
    path: str | PathLike[str],
    *,
    runs: str | Sequence[str] | None = None,
    db: DatabaseLike = None,
    holdout: float = 0,
    seed: int = 0,
    show_secrets: bool = False,
) -> Dataset:
    """Write chat-format JSON Lines. A `holdout` share of the cases goes to NAME.test.jsonl."""
    with opened(db) as database, ExitStack() as files:
        corpus = gather(database, role, runs, show_secrets=show_secrets)
        training, held_out = corpus.split(holdout, seed)
        parts = {Path(path): training}
        if holdout:
            if not (training.examples and held_out.examples):
                raise InputError("Too few cases have examples to split them. Leave out --holdout.")
            parts[Path(path).with_name(f"{Path(path).stem}.test{Path(path).suffix}")] = held_out
        for name, part in parts.items():
            lines = (json.dumps({"messages": one.chat}, ensure_ascii=True) + "\n" for one in part.examples)
            files.enter_context(
                replacing(name, database, inputs_of(database, choose_runs(database, runs)))
            ).writelines(line.encode() for line in lines)
    written = [
        DatasetFile(str(name), len(one.examples), one.cases_with_examples) for name, one in parts.items()
    ]
    return Dataset(written[0], written[1] if holdout else None, (Notice("warning", TERMS),))


def gather(
    database: Database, role: Learner, runs: str | Sequence[str] | None, *, show_secrets: bool
) -> Corpus:
    if role not in _NOTHING:
        raise InputError(f"{role!r} cannot be trained. Choose from: {', '.join(_NOTHING)}.", field="role")
    corpus = collect_examples(database, role, choose_runs(database, runs), show_secrets=show_secrets)
    if not corpus.examples:
        raise InputError(_NOTHING[role])
    return corpus
