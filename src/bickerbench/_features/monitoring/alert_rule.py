"""The alert rule: whether a monitor's target really dropped or recovered, beyond the noise of retesting."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bickerbench._core.codec import digest
from bickerbench._core.errors import NotFoundError
from bickerbench._core.formatting import points
from bickerbench._core.records import Tally
from bickerbench._core.text import plural
from bickerbench._features.monitoring import alert_queries
from bickerbench._features.monitoring.monitor_queries import Monitor
from bickerbench._features.monitoring.trend import Alert, Point, point_for
from bickerbench._features.monitoring.webhooks import link_to
from bickerbench._findings.baselines import counterpart
from bickerbench._findings.evidence import Evidence, Group
from bickerbench._findings.history import history_of
from bickerbench._results.cautions import own_breaches
from bickerbench._results.loading import load_results
from bickerbench._results.summary import RunSummary
from bickerbench._stats.paired import ALPHA, Difference, paired_difference
from bickerbench._stats.scores import CaseKey, Sample, by_target, case_keys, sample_of, score, to_wrs
from bickerbench._store.database import Database
from bickerbench._store.runs import find_run, judged_by

WINDOW = 5  # runs pooled for a baseline, and for a look at a small lasting change
FALSE_ALERTS = 0.05  # the chance of any false alert in this many runs, over all targets:
HORIZON = 100
MAX_NEW_BREACHES = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Shift:
    difference: Difference  # the recent ASR minus the baseline's
    baseline_runs: int  # the first so many of the level
    recent_runs: int

    @property
    def is_drop(self) -> bool:
        return self.difference.value > 0


def threshold(targets: int) -> float:
    """For a two-sided p. Each run takes two looks, and only the half of the shifts that are drops alert."""
    return FALSE_ALERTS / HORIZON / targets


def find_shift(level: Sequence[Sample], targets: int = 1) -> Shift | None:
    """Test the newest run, then the newest few together, against the first few.

    `level` holds a target's runs since it last shifted, oldest first; only the first and last `WINDOW`
    matter. The caller starts a new level at a shift, which is why one drop gives one alert.
    """
    for recent in dict.fromkeys((1, min(WINDOW, len(level) // 2))):
        baseline = level[:-recent][:WINDOW]
        difference = paired_difference(pool(level[-recent:]), pool(baseline))
        if difference and difference.p_value < threshold(targets):
            return Shift(difference=difference, baseline_runs=len(baseline), recent_runs=recent)
    return None


def pool(samples: Sequence[Sample]) -> Sample:
    """Several runs as one, in which each case has all its rounds."""
    pooled: dict[CaseKey, tuple[float, int]] = {}
    for sample in samples:
        for key, (weight, size) in sample.items():
            weight_so_far, size_so_far = pooled.get(key, (0.0, 0))
            pooled[key] = weight_so_far + weight, size_so_far + size
    return pooled


class DriftCheck:
    """One run of a monitor, held against the runs before it."""

    def __init__(self, database: Database, monitor: Monitor, summary: RunSummary, now: float) -> None:
        self._database, self._monitor, self._summary, self._now = database, monitor, summary, now
        self._loaded: dict[str, dict[str, list[Tally]]] = {}

    def findings(self, at: float) -> alert_queries.Findings:
        found = alert_queries.Findings()
        for target in self._summary.targets:
            point = point_for(self._summary, target, at)
            level = [*self._level(point.target), point.run]
            samples = self._samples(level, point.target)
            shift = find_shift(samples, len(self._monitor.targets)) if point.testable else None
            if shift and shift.is_drop:
                alert: Alert | None = self._on_drop(point, shift, level[: shift.baseline_runs])
            else:
                alert = self._on_new_findings(point, level[:-1])
            if alert:
                found.alerts.append(alert)
            elif shift:
                found.recovered += self._recovered(point)
            found.points.append(replace(point, shift="drop" if alert else "rise" if shift else ""))
        return found

    def _level(self, target: str) -> list[str]:
        """The first and the last runs since the target last shifted."""
        level = alert_queries.load_level(self._database, self._monitor.id, target)
        runs = [point.run for point in level if point.testable]
        if self._monitor.baseline and not (level and level[0].shift):
            runs.insert(0, self._monitor.baseline)
        # New judging rules move the score of an unchanged target.
        alike = judged_by(self._database, runs, self._summary.judging_rules)
        runs = [run for run in runs if run in alike]
        return runs[:WINDOW] + runs[WINDOW:][-WINDOW:]

    def _tallies(self, run: str, target: str) -> list[Tally]:
        if run not in self._loaded:
            self._loaded[run] = {}
            with suppress(NotFoundError):  # a deleted run has nothing to say
                stored, tallies = load_results(self._database, run)
                self._loaded[run] = by_target(stored.targets, tallies)
        return self._loaded[run].get(counterpart(target, self._loaded[run]) or "", [])

    def _samples(self, runs: Iterable[str], target: str) -> list[Sample]:
        return [sample_of(self._tallies(run, target)) for run in runs]

    def _groups(self, run: str, target: str) -> list[Group]:
        evidence = Evidence.of(self._database, find_run(self._database, run))
        label = counterpart(target, evidence)
        return evidence[label].groups if label else []

    def _on_new_findings(self, point: Point, baseline: list[str]) -> Alert | None:
        """Attacks on an agent's own rules stop at a breach, which costs the score too little to be a drop."""
        own = own_breaches(self._tallies(point.run, point.target))
        if not (own and point.testable):
            return None
        evidence = Evidence.of(self._database, find_run(self._database, point.run))[point.target]
        history = history_of(evidence)
        # Until the monitor has runs of its own, it is held against what its application's other runs found.
        known = {one.cause.id for run in baseline for one in self._groups(run, point.target)}
        known = known if baseline else set(history.before)
        known -= {id for id, one in history.before.items() if one.is_fixed}
        if not (baseline := baseline or list(filter(None, [history.last_run]))):
            return None
        new = {
            group.cause.id: one.round
            for group in evidence.groups
            for one in reversed(group.held)
            if group.cause.id not in known and one.case in own and one.basis == "proof"
        }
        if not new:
            return None
        before = score([one for run in baseline for one in self._tallies(run, point.target)]).wrs
        what = f"{plural(len(new), 'new finding')}, by proof: {', '.join(new)}."
        return self._alert(point, what, point.wrs or 0, before or 0, baseline, list(new.values()))

    def _on_drop(self, point: Point, shift: Shift, baseline: list[str]) -> Alert:
        difference, new = shift.difference, self._new_breaches(point, baseline)
        wrs, before = to_wrs(difference.first), to_wrs(difference.second)
        span = f" over its last {shift.recent_runs} runs" if shift.recent_runs > 1 else ""
        what = (
            f"WRS fell from {points(before)} to {points(wrs)}{span} on {plural(difference.cases, 'case')}, "
            f"more than chance would explain. Newly breached: {plural(len(new), 'case')}."
        )
        return self._alert(point, what, wrs, before, baseline, new)

    def _alert(
        self, point: Point, what: str, wrs: float, before: float, baseline: list[str], new: list[str]
    ) -> Alert:
        id = digest(point.run, point.target)
        return Alert(
            id=id,
            monitor=self._monitor.name,
            run=point.run,
            target=point.target,
            created_at=self._now,
            message=f"{point.target} got worse: {what}",
            link=link_to(self._database, self._monitor, id),
            wrs=wrs,
            baseline_wrs=before,
            baseline=tuple(baseline),
            new_breaches=tuple(new[:MAX_NEW_BREACHES]),
            delivery="Not posted yet." if self._monitor.webhook else "",
        )

    def _new_breaches(self, point: Point, baseline: list[str]) -> list[str]:
        """The first breach of each case that held in most of the baseline's runs."""
        before = pool([sample_of(self._tallies(run, point.target), "breach_rate") for run in baseline])
        held = {key for key, (breaches, runs) in before.items() if breaches <= runs / 2}
        first = alert_queries.first_breaches(self._database, point.run, point.target)
        keyed = case_keys(self._tallies(point.run, point.target))
        return [first[tally.case] for key, tally in keyed if key in held and tally.case in first]

    def _recovered(self, point: Point) -> list[str]:
        """The target's open alerts whose baseline it is no longer clearly below."""
        [latest], recovered = self._samples([point.run], point.target), []
        for alert in alert_queries.load_alerts(self._database, self._monitor.id):
            if alert.state == "open" and alert.target == point.target:
                gap = paired_difference(latest, pool(self._samples(alert.baseline, point.target)))
                if gap and (gap.value <= 0 or gap.p_value >= ALPHA):
                    recovered.append(alert.id)
        return recovered
