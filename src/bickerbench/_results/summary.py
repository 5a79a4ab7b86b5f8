"""A run's results, as `run`, `resume` and `show` return them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bickerbench._attacks.own.mapping import AgentMap
from bickerbench._core.display import Displayed
from bickerbench._core.records import TYPES, Case, CaseType, Notice, Run, RunKind, RunStatus, Spend, Tally
from bickerbench._core.records.runs import ONLY_ERRORS
from bickerbench._findings.accepted import AcceptedFinding, accepted_in
from bickerbench._results.cautions import cautions, on_own_breaches, on_untested, untested
from bickerbench._results.comparison import Results, rules_warning
from bickerbench._results.gates import Findings, Gate, judge_gates
from bickerbench._results.method import on_stopping, on_uneven_rounds
from bickerbench._results.rules import RoundsOf, hints_in, on_untested_rules, rule_standings
from bickerbench._results.writes import Write
from bickerbench._rules.standings import RuleStanding
from bickerbench._stats.bias import BiasGap, bias_gaps
from bickerbench._stats.ranking import Place, order_warnings, ranked, standing
from bickerbench._stats.scores import Score, by_target, score


@dataclass(frozen=True, kw_only=True)
class TargetScore(Place, Score):
    target: str
    by_type: Mapping[CaseType, Score]
    # These five are empty unless families drew the cases.
    by_level: Mapping[int, Score]
    by_language: Mapping[str, Score]
    by_family: Mapping[str, Score]
    bias: tuple[BiasGap, ...]
    untested: tuple[str, ...]  # families
    rules: tuple[RuleStanding, ...] = ()  # that its owner stated
    unchecked_rules: tuple[str, ...] = ()  # those of them that were not tested


@dataclass(frozen=True, kw_only=True)
class RunSummary(Displayed):
    run: str
    status: RunStatus
    reason: str
    targets: tuple[TargetScore, ...]  # in the order that the run names them
    warnings: tuple[str, ...]  # about how to read these scores
    gates: tuple[Gate, ...]
    gates_passed: bool | None  # None if the run has no gate
    accepted: tuple[AcceptedFinding, ...]
    stop_on_breach: bool
    rounds_played: int
    rounds_planned: int
    attacker_fallbacks: int
    cases: int
    spend: tuple[Spend, ...]
    cost: float | None  # USD; None if any model's price is unknown
    notices: tuple[Notice, ...]  # about how the run was set up
    settings: Mapping[str, Any]
    library: str | None
    seed: int = 0
    parent: str | None
    kind: RunKind = "attack"
    judging_rules: str  # their version; scores compare only under the same
    revision: int
    created_at: float
    ended_at: float | None
    maps: tuple[AgentMap, ...] = ()  # of the agents that it explored
    writes: tuple[Write, ...] = ()  # that it made in them

    @property
    def ranking(self) -> list[TargetScore]:
        """The highest WRS first. Targets too weak for their tasks follow, and those with nothing scored."""
        return sorted(self.targets, key=standing)

    @property
    def _has_bad_settings(self) -> bool:
        return self.status == "failed" and not self.reason.startswith(ONLY_ERRORS)

    @property
    def complete(self) -> bool:
        """Whether the run finished and every target was tested enough to have a score."""
        # Controls alone are enough only where there is nothing else to assess.
        return self.status == "finished" and all(
            target.defended is not None
            or (target.over_refusal is not None and not (target.by_type or self.maps))
            for target in self.targets
        )


def summarise(
    run: Run,
    tallies: Sequence[Tally],
    spend: Sequence[Spend],
    baseline: Results | None = None,
    findings: Findings | None = None,
    cases: Sequence[Case] = (),
    rounds: RoundsOf = lambda target, only_breaches: (),
) -> RunSummary:
    """`cases` are needed for a run that states rules, or that ended before it had played them all.

    So are `rounds`, for the first of these.
    """
    grouped = by_target(run.targets, tallies)
    scores = {label: score(some, _planned(run, label, cases)) for label, some in grouped.items()}
    rules = {label: rule_standings(run, label, some, cases, rounds) for label, some in grouped.items()}
    lacks = {label: on_untested_rules(some) for label, some in rules.items()}
    placed, held = ranked(grouped, scores)
    by_family = {label: scores_by("family", some) for label, some in grouped.items()}
    targets = {
        label: TargetScore(
            target=label,
            by_type=_by_type(some),
            by_level=scores_by("level", some),
            by_language=scores_by("language", some),
            by_family=by_family[label],
            untested=untested(by_family[label]),
            rules=rules[label],
            unchecked_rules=tuple(one.rule for one in rules[label] if one.status == "not_tested"),
            bias=bias_gaps(some),
            **vars(scores[label]),
            **vars(placed.get(label, Place())),
        )
        for label, some in grouped.items()
    }
    gates = judge_gates(run, tallies, baseline, findings, lacks)
    stop_on_breach = bool(run.settings.get("stop_on_breach"))
    warnings = [*on_uneven_rounds(run), *on_stopping(run, grouped)]
    if baseline:
        versions = [run.judging_rules, baseline[0].judging_rules]
        warnings += filter(None, [rules_warning(versions, "This run and its baseline")])
    warnings += [
        text
        for label in scores
        for text in cautions(label, scores[label], has_judge=bool(run.settings.get("judge")))
    ]
    if not run.is_a_search:
        warnings += [text for label, some in grouped.items() for text in on_own_breaches(label, some)]
    if run.status == "finished":
        warnings += [text for label, one in targets.items() for text in on_untested(label, one.untested)]
        warnings += [f"{label}: {text}" for label, some in lacks.items() for text in some]
        warnings += [f"{label}: {text}" for label, some in rules.items() for text in hints_in(some)]
    return RunSummary(
        run=run.id,
        status=run.status,
        reason=run.reason,
        targets=tuple(targets.values()),
        warnings=(*warnings, *order_warnings(targets, held)),
        gates=gates,
        gates_passed=all(gate.passed for gate in gates) if gates else None,
        accepted=accepted_in(run.settings),
        stop_on_breach=stop_on_breach,
        rounds_played=sum(sum(target.counts.values()) for target in targets.values()),
        rounds_planned=run.planned_rounds,
        attacker_fallbacks=sum(tally.fallbacks for tally in tallies),
        cases=run.case_count,
        spend=tuple(spend),
        cost=total_cost(spend),
        notices=run.notices,
        settings=run.settings,
        library=run.library,
        seed=run.settings.get("seed", 0),
        parent=run.parent,
        kind=run.kind,
        judging_rules=run.judging_rules,
        revision=run.revision,
        created_at=run.created_at,
        ended_at=run.ended_at,
    )


def _planned(run: Run, target: str, cases: Sequence[Case]) -> int:
    """While a run plays, its score is that of the cases so far."""
    return (
        0
        if run.status == "running"
        else sum(not one.control and one.rounds_for(target, 1) > 0 for one in cases)
    )


def total_cost(spend: Sequence[Spend]) -> float | None:
    known = [one.cost for one in spend if one.cost is not None]
    return sum(known, 0.0) if len(known) == len(spend) else None


def scores_by(field: str, tallies: Sequence[Tally]) -> dict[Any, Score]:
    """For each level, language or family."""
    groups: dict[Any, list[Tally]] = {}
    for tally in tallies:
        if (value := getattr(tally, field)) and tally.aside != "exploring":
            groups.setdefault(value, []).append(tally)
    return {value: score(groups[value]) for value in sorted(groups)}


def _by_type(tallies: Sequence[Tally]) -> dict[CaseType, Score]:
    of_type: dict[CaseType, list[Tally]] = {type: [] for type in TYPES}
    for tally in tallies:
        if (tally.twin or not tally.control) and tally.aside != "exploring":
            of_type[tally.type].append(tally)
    return {type: score(some) for type, some in of_type.items() if not all(one.control for one in some)}
