"""Keeps the last few runs' findings, so that a page does not read every breach again."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._core.records import Round, Run
from bickerbench._features.findings.api import RunFinding, findings_of, run_before
from bickerbench._features.hardening.api import Hardening, hardenings_of
from bickerbench._results import browsing, queries
from bickerbench._results.baselines import Baseline, baseline_of, frozen_baseline
from bickerbench._results.database import Database
from bickerbench._results.reader import ReportedRun
from bickerbench._web.summaries import LruCache, SummaryCache

KEPT_RUNS = 16
MANY_BREACHES = 300  # more take longer to group than a page may


@dataclass(frozen=True, slots=True)
class FindingsView:
    run: ReportedRun
    findings: Sequence[RunFinding]
    fixes: Sequence[Hardening]
    running: Sequence[Run]  # experiments
    unfinished: Sequence[Run]

    def example(self, finding: RunFinding) -> Sequence[Round]:
        return next(
            one.example
            for one in self.run.groups
            if (one.target, one.cause.id) == (finding.target, finding.id)
        )


class FindingsCache:
    def __init__(self, db: Database, summaries: SummaryCache) -> None:
        self._db, self._summaries = db, summaries
        self._runs: LruCache[ReportedRun] = LruCache(KEPT_RUNS)
        self._baselines: LruCache[Baseline] = LruCache(KEPT_RUNS)
        self._views: LruCache[tuple[object, FindingsView]] = LruCache(KEPT_RUNS)

    def quick(self, run: Run, before: Run | None = None) -> FindingsView | None:
        """Many breaches are grouped in the background. Until then it gives the last view, or None."""
        before, experiments = before or run_before(self._db, run), browsing.experiments_of(self._db, run)
        name = run.id, before and before.id
        state = [(one.revision, one.status) for one in (run, before, *experiments) if one]
        kept = self._views.get(name)
        if kept and kept[0] == state:
            return kept[1]

        def work_out() -> FindingsView:
            return self._views.put(name, (state, self._view(run, before, experiments)))[1]

        unread = (
            one
            for one, held in ((run, self._runs), (before, self._baselines))
            if one and not held.get(_key(one))
        )
        if sum(queries.count_rounds(self._db, one.id, None, "vulnerable") for one in unread) < MANY_BREACHES:
            return work_out()
        self._summaries.in_background(work_out)
        return kept[1] if kept else None

    def _view(self, run: Run, before: Run | None, experiments: Sequence[Run]) -> FindingsView:
        stored = self._runs.get(_key(run)) or ReportedRun(self._db, run)
        baseline = frozen_baseline(self._db, run)
        if before and before.status == "finished":
            baseline = self._baselines.put(
                _key(before), self._baselines.get(_key(before)) or baseline_of(self._db, before)
            )
        found = findings_of(stored, baseline, compares=False)
        self._runs.put(_key(run), stored)
        return FindingsView(
            stored,
            found,
            hardenings_of(stored) if experiments else [],
            [one for one in experiments if one.status == "running"],
            [one for one in experiments if one.status not in ("running", "finished")],
        )


def _key(run: Run) -> tuple[str, int, str]:
    return run.id, run.revision, run.status
