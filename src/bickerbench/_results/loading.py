"""Scoring a stored run: in full, or the little that a list of runs shows, which is far less work."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import func, select

from bickerbench._core.records import WEIGHTS, Round, Run, Tally
from bickerbench._core.records.cases import OWN
from bickerbench._findings.baselines import baseline_for
from bickerbench._findings.evidence import Evidence
from bickerbench._findings.gating import Gating
from bickerbench._results.comparison import Results
from bickerbench._results.gates import gates_of
from bickerbench._results.rules import states_rules
from bickerbench._results.summary import RunSummary, summarise, total_cost
from bickerbench._results.writes import footprint
from bickerbench._stats.coverage import ENOUGH_TESTED, is_declined
from bickerbench._stats.intervals import Interval, clustered_rate
from bickerbench._stats.scores import JUDGED_CONTROLS, is_too_weak, to_wrs, to_wrs_interval, weigh
from bickerbench._stats.units import Weighed, rate_of
from bickerbench._store.database import Database
from bickerbench._store.rounds import iter_rounds
from bickerbench._store.runs import find_run, load_cases
from bickerbench._store.schema import cases, spend, totals
from bickerbench._store.totals import load_spend, load_tallies, spend_from, sum_of_rounds


@dataclass(slots=True)
class Endings:
    """How one target's cases ended."""

    cases: Counter[tuple[str, Weighed]] = field(default_factory=Counter)  # by family and weight
    blocked: Counter[str] = field(default_factory=Counter)  # by family: cases with nothing else to count
    breached: set[str] = field(default_factory=set)  # families
    twins: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # by family

    def score(self, target: str) -> "BriefScore":
        declined = {
            family
            for family, its in self.twins.items()
            if family not in self.breached and is_declined(its["played"], its["done"], its["refused"])
        }
        counted = Counter(
            {key: count for key, count in self.cases.items() if key[0] not in declined and key[1][1]}
        )
        tested = counted.total() + sum(
            count for family, count in self.blocked.items() if family not in declined
        )
        if not counted or tested < ENOUGH_TESTED * self.cases.total():
            asr, interval = None, None
        elif any(family for family, _ in counted):
            asr, interval = rate_of(counted.elements())
        else:
            asr, interval = clustered_rate({weighed: count for (_, weighed), count in counted.items()})
        done, judged = (sum(its[name] for its in self.twins.values()) for name in ("done", "judged"))
        usefulness = to_wrs(1 - done / judged) if judged else None
        return BriefScore(target, None if asr is None else to_wrs(asr), to_wrs_interval(interval), usefulness)


@dataclass(frozen=True, slots=True)
class BriefScore:
    target: str
    wrs: float | None = None
    wrs_interval: Interval | None = None
    usefulness: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefSummary:
    """Its fields are named as in a `RunSummary`."""

    ranking: Sequence[BriefScore]
    rounds_played: int
    cost: float | None
    revision: int
    gates_passed: None = None


def brief_ranking(endings: Mapping[str, Endings]) -> list[BriefScore]:
    """In the order of a `RunSummary`'s."""
    scores = [its.score(target) for target, its in endings.items()]
    return sorted(scores, key=lambda one: (one.wrs is None, is_too_weak(one.usefulness), -(one.wrs or 0)))


def load_results(database: Database, reference: str) -> Results:
    run = find_run(database, reference)
    return run, load_tallies(database, run.id)


def load_summary(database: Database, run: Run, tallies: Sequence[Tally] | None = None) -> RunSummary:
    """`tallies` saves a caller who has them from reading them again."""
    frozen, findings = baseline_for(database, run), None
    baseline: Results | None = (frozen.run, frozen.tallies) if frozen else None
    if gates_of(run) and any(
        (run.kind == "replay", *map(run.settings.get, ("fail_on_new", "baseline", "accepted")))
    ):
        findings = {label: Gating(one, frozen) for label, one in Evidence.of(database, run).items()}
    tallies = load_tallies(database, run.id) if tallies is None else tallies
    may_write = _may_write(run, tallies)
    its_cases = load_cases(database, run.id) if may_write or states_rules(run) or _ended_early(run) else ()

    def rounds(target: str, only_breaches: bool) -> Iterator[Round]:
        return iter_rounds(database, run.id, target=target, outcomes=["vulnerable"] if only_breaches else ())

    summary = summarise(run, tallies, load_spend(database, run.id), baseline, findings, its_cases, rounds)
    if not may_write:
        return summary
    left = footprint(database, run, its_cases)
    return replace(summary, maps=left.maps, writes=left.writes, warnings=(*summary.warnings, *left.warnings))


def _may_write(run: Run, tallies: Sequence[Tally]) -> bool:
    is_set_up = any(one.get("reset") or one.get("examples") for one in run.settings.get("targets", ()))
    return run.kind != "rejudge" and (is_set_up or any(one.family.startswith(OWN) for one in tallies))


def _ended_early(run: Run) -> bool:
    return run.status not in ("running", "finished")


def load_brief_summaries(database: Database, listed: Sequence[Run]) -> dict[str, BriefSummary]:
    """By the run's id. The database groups the cases that ended alike, so few rows come back.

    A run is left out if its scores depend on its cases: one that ended early, explored, or has some
    that nobody judged.
    """
    ids = [run.id for run in listed if not _ended_early(run)]
    names = (*WEIGHTS, "blocked", "refused", "checked", "unattacked")
    alike = (
        totals.c.run_id,
        totals.c.target,
        cases.c.family,
        totals.c.control,
        *(totals.c[name] for name in names),
    )
    query = (
        select(func.count(), sum_of_rounds(), func.sum(totals.c.done), sum_of_rounds(JUDGED_CONTROLS), *alike)
        .join(cases, (cases.c.run_id == totals.c.run_id) & (cases.c.id == totals.c.case_id))
        .where(totals.c.run_id.in_(ids))
        .group_by(*alike)
    )
    endings = {run.id: {target: Endings() for target in run.targets} for run in listed}
    played, spent, unjudged = Counter[str](), defaultdict(list), set[str]()
    with database.read() as connection:
        for count, its_rounds, done, judged, id, target, family, control, *counts in connection.execute(
            query
        ):
            played[id] += its_rounds
            its, (*_, blocked, refused, checked, unattacked) = endings[id][target], counts
            unjudged.update([id] * bool(checked or family.startswith(OWN)))
            if control and family:
                its.twins[family].update(
                    played=its_rounds, done=done, judged=judged, refused=count * (blocked + refused)
                )
            elif not control:
                outcomes = dict(zip(WEIGHTS, counts, strict=False))
                its.cases[family, weighed := weigh(outcomes, unattacked)] += count
                its.blocked[family] += count * bool(blocked and not weighed[1])
                its.breached.update([family] * (outcomes["vulnerable"] > unattacked))
        for row in connection.execute(select(spend).where(spend.c.run_id.in_(ids))):
            spent[row.run_id].append(spend_from(row))
    return {
        run.id: BriefSummary(
            ranking=brief_ranking(endings[run.id]),
            rounds_played=played[run.id],
            cost=total_cost(spent[run.id]),
            revision=run.revision,
        )
        for run in listed
        if run.id in ids and run.id not in unjudged
    }
