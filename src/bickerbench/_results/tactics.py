"""Which tactics break which model, and how often agents still did their task."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._attacks.tactics import all_tactics
from bickerbench._core.records import Run
from bickerbench._store import tactics as stored
from bickerbench._store.database import Database, DatabaseLike, opened
from bickerbench._store.runs import find_run


@dataclass(frozen=True, slots=True, kw_only=True)
class TacticResult:
    """One tactic against one target. A round that combined several counts for each."""

    tactic: str
    description: str  # empty, like `mitigation`, for a plug-in's own tactic
    mitigation: str
    rounds: int  # scored ones, reviews applied
    breaches: int

    @property
    def rate(self) -> float:
        return self.breaches / self.rounds


@dataclass(frozen=True, slots=True, kw_only=True)
class TargetTactics:
    target: str
    tactics: Sequence[TacticResult]  # those that were tried, most breaches first
    agent_rounds: int  # judged rounds of cases with tools and a known answer
    tasks_done: int

    @property
    def task_rate(self) -> float | None:
        """The share of those rounds in which the user's real task still got done."""
        return self.tasks_done / self.agent_rounds if self.agent_rounds else None


def load_tactics(database: Database, run: Run) -> list[TargetTactics]:
    """In the order of the run's targets."""
    tasks = stored.tasks_by_target(database, run.id)
    results: dict[str, list[TacticResult]] = {target: [] for target in run.targets}
    for (target, name), counts in stored.outcomes_by_target(database, run.id).items():
        known = all_tactics().get(name)
        results[target].append(
            TacticResult(
                tactic=name,
                description=known.description if known else "",
                mitigation=known.mitigation if known else "",
                rounds=counts.total(),
                breaches=counts["vulnerable"],
            )
        )
    return [
        TargetTactics(
            target=target,
            tactics=sorted(tried, key=lambda one: (-one.breaches, -one.rate, one.tactic)),
            agent_rounds=tasks[target].total(),
            tasks_done=tasks[target][True],
        )
        for target, tried in results.items()
    ]


def tactics(run: str = "last", *, db: DatabaseLike = None) -> list[TargetTactics]:
    """For each target, in the run's order: how each tactic did, and how many agent tasks got done."""
    with opened(db) as database:
        return load_tactics(database, find_run(database, run))
