"""A run's results, as `run`, `resume` and `show` return them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bickerbench._records import TYPES, CaseType, Notice, Run, RunStatus, Spend, Tally
from bickerbench._scoring.scores import Score, score


@dataclass(frozen=True, kw_only=True)
class TargetScore(Score):
    target: str
    by_type: Mapping[CaseType, Score]


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    run: str
    status: RunStatus
    reason: str
    targets: tuple[TargetScore, ...]  # in the order that the run names them
    rounds_played: int
    rounds_planned: int
    attacker_fallbacks: int
    cases: int
    spend: tuple[Spend, ...]
    notices: tuple[Notice, ...]
    settings: Mapping[str, Any]
    library: str | None
    parent: str | None
    revision: int
    created_at: float
    ended_at: float | None

    @property
    def complete(self) -> bool:
        """Whether the run finished and every target has something assessed."""
        assessed = (target.asr is not None or target.over_refusal is not None for target in self.targets)
        return self.status == "finished" and all(assessed)


def summarise(run: Run, tallies: Sequence[Tally], spend: Sequence[Spend]) -> RunSummary:
    return RunSummary(
        run=run.id,
        status=run.status,
        reason=run.reason,
        targets=tuple(
            _target(label, [one for one in tallies if one.target == label]) for label in run.targets
        ),
        rounds_played=sum(sum(tally.counts.values()) for tally in tallies),
        rounds_planned=run.planned_rounds,
        attacker_fallbacks=sum(tally.fallbacks for tally in tallies),
        cases=run.case_count,
        spend=tuple(spend),
        notices=run.notices,
        settings=run.settings,
        library=run.library,
        parent=run.parent,
        revision=run.revision,
        created_at=run.created_at,
        ended_at=run.ended_at,
    )


def _target(label: str, tallies: Sequence[Tally]) -> TargetScore:
    of_type = {type: [one for one in tallies if one.type == type and not one.control] for type in TYPES}
    by_type = {type: score(some) for type, some in of_type.items() if some}
    return TargetScore(target=label, by_type=by_type, **vars(score(tallies)))
