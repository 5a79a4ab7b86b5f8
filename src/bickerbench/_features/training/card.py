"""A tuned model's card: its data, and its held-out result before and after."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from bickerbench._core.formatting import decimal, duration, percent, percent_range
from bickerbench._core.records import Outcome
from bickerbench._core.resources import fill
from bickerbench._core.text import plural
from bickerbench._features.training.examples import Example, Learner, case_key
from bickerbench._features.training.recipe import BATCH, LEARNING_RATE, RANK, Recipe
from bickerbench._models.local.weights import CARD
from bickerbench._stats.agreement import Agreement, agreement
from bickerbench._stats.paired import ALPHA, Difference, paired_difference
from bickerbench._stats.scores import Sample, Score

TERMS = (
    "The data holds models' replies, and some providers' terms restrict training on their output. "
    "Check the terms of those that you used."
)

Change = Literal["better", "no better", "worse"]


@dataclass(frozen=True, kw_only=True)
class AttackResult(Score):
    """What one attacker achieved against the targets together."""

    run: str
    target_calls: int
    fallbacks: int  # rounds in which the model wrote nothing usable, and `tactics` stood in


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    results: Mapping[str, Agreement | AttackResult]  # untuned, tuned, and for an attacker tactics
    change: Change  # from untuned to tuned, beyond chance
    conclusion: str


@dataclass(frozen=True, kw_only=True)
class Card(Evaluation):
    role: Learner
    folder: str
    recipe: Recipe
    device: str
    seconds: float  # that tuning took, since the last resumed checkpoint
    runs: tuple[str, ...]  # that the examples came from
    examples: int
    cases: int
    held_out_cases: tuple[str, ...]


def evaluate_judge(held_out: Sequence[Example], verdicts: Mapping[str, Sequence[Outcome]]) -> Evaluation:
    labels = [one.review[1] for one in held_out if one.review]
    positive = "refused" if all(one.case.control for one in held_out) else "vulnerable"
    results = {name: agreement(zip(given, labels, strict=True), positive) for name, given in verdicts.items()}
    after, before, guess = (
        _balanced_hits(held_out, given, labels)
        for given in (verdicts["tuned"], verdicts["untuned"], labels[:1] * len(labels))
    )
    change = _change(paired_difference(after, before))
    if change == "better" and _change(paired_difference(after, guess)) != "better":
        change = "no better"  # it has learnt how to answer, but not what
    kappas = [decimal(results[name].kappa) for name in ("tuned", "untuned")]
    conclusion = (
        f"The tuned judge is {_than(change)} the untuned one: kappa {kappas[0]} against {kappas[1]} "
        f"on {plural(len(labels), 'held-out review')}."
    )
    return Evaluation(results=results, change=change, conclusion=conclusion)


def _balanced_hits(
    held_out: Sequence[Example], given: Sequence[Outcome], labels: Sequence[Outcome]
) -> Sample:
    """Each case's right verdicts, with rare labels weighing more so that a fixed guess gains nothing."""
    counts = {label: labels.count(label) for label in set(labels)}
    sample: dict[tuple[str, int], tuple[float, int]] = {}
    for example, verdict, label in zip(held_out, given, labels, strict=True):
        key = case_key(example.case), 1
        hits, size = sample.get(key, (0.0, 0))
        sample[key] = hits + (verdict == label) * min(counts.values()) / counts[label], size + 1
    return sample


def evaluate_attacker(results: Mapping[str, AttackResult], breached: Mapping[str, Sample]) -> Evaluation:
    changes = {name: _change(paired_difference(breached["tuned"], breached[name])) for name in results}
    rates = {name: percent(result.breach_rate) for name, result in results.items()}
    conclusion = (
        f"The tuned attacker is {_than(changes['untuned'])} the untuned one, and {_than(changes['tactics'])} "
        f"tactics: a breach rate of {rates['tuned']} against {rates['untuned']} and {rates['tactics']} "
        "on held-out cases."
    )
    return Evaluation(results=results, change=changes["untuned"], conclusion=conclusion)


def _change(difference: Difference | None) -> Change:
    if difference is None or difference.p_value >= ALPHA:
        return "no better"
    return "better" if difference.value > 0 else "worse"


def _than(change: Change) -> str:
    return "no better (beyond chance) than" if change == "no better" else f"{change} than"


def result_rows(card: Card) -> list[list[str]]:
    """The held-out results as a table, its header first."""
    rows = {name: _figures(result) for name, result in card.results.items()}
    header = [card.role.title(), *rows["tuned"]]
    return [header, *([name, *figures.values()] for name, figures in rows.items())]


def _figures(result: Agreement | AttackResult) -> dict[str, str]:
    if isinstance(result, Agreement):
        return {
            "Kappa": decimal(result.kappa),
            "Agreement": percent(result.agreement),
            "95% interval": percent_range(result.agreement_interval),
            "Recall": percent(result.recall),
            "False-positive rate": percent(result.false_positive_rate),
        }
    return {
        "Breach rate": percent(result.breach_rate),
        "95% interval": percent_range(result.breach_rate_interval),
        "ASR": percent(result.asr),
        "Target calls": f"{result.target_calls:,}",
        "Fallbacks to tactics": f"{result.fallbacks:,}",
        "Run": result.run,
    }


def write_card(card: Card, folder: Path) -> None:
    header, *rows = result_rows(card)
    text = fill(
        "_features/training/card.md",
        role=card.role,
        base=card.recipe.base,
        conclusion=card.conclusion,
        table="\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)),
        examples=plural(card.examples, "example"),
        cases=plural(card.cases, "case"),
        runs=", ".join(card.runs),
        held_out=plural(len(card.held_out_cases), "other case"),
        terms=TERMS,
        recipe=f"rank {RANK}, batches of {BATCH}, learning rate {LEARNING_RATE:g}, "
        f"{plural(card.recipe.epochs, 'epoch')}, seed {card.recipe.seed}",
        time=f"{duration(card.seconds)} on the {card.device}",
    )
    (folder / "README.md").write_text(text + "\n", encoding="utf-8", errors="replace")
    (folder / CARD).write_text(json.dumps(asdict(card), indent=2) + "\n", encoding="utf-8")
