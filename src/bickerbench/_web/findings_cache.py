"""Keeps the last few runs' findings, so that a page does not read every breach again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bickerbench._core.records import Run
from bickerbench._features.hardening.api import Hardening, hardenings_of, obstacle
from bickerbench._features.retesting.confirming import findings_of
from bickerbench._findings.baselines import baseline_of
from bickerbench._findings.history import state_of
from bickerbench._findings.listing import RunFinding
from bickerbench._results import browsing, queries
from bickerbench._results.database import Database
from bickerbench._results.guarded import guarded_by
from bickerbench._results.reader import ReportedRun
from bickerbench._web.summaries import LruCache, SummaryCache

KEPT_RUNS = 16
MANY_BREACHES, MANY_RUNS = 300, 20  # more take longer to read than a page may


@dataclass(frozen=True, slots=True)
class FindingsView:
    run: ReportedRun
    findings: Sequence[RunFinding]
    fixes: Sequence[Hardening]
    obstacles: Mapping[str, str]  # by target: what a search for a fix lacks
    running: Sequence[Run]  # experiments
    unfinished: Sequence[Run]

    def users(self, finding: RunFinding) -> Sequence[str]:
        return guarded_by(self.run.record, finding.target).users


class FindingsCache:
    def __init__(self, db: Database, summaries: SummaryCache) -> None:
        self._db, self._summaries = db, summaries
        self._runs: LruCache[ReportedRun] = LruCache(KEPT_RUNS)
        self._views: LruCache[tuple[object, FindingsView]] = LruCache(KEPT_RUNS)

    def quick(self, run: Run, since: Run | None = None) -> FindingsView | None:
        """Many breaches are grouped in the background. Until then it gives the last view, or None."""
        (state, unread), name = state_of(self._db, run), (run.id, since and (since.id, since.revision))
        kept, key = self._views.get(name), (run.id, run.revision, run.status)
        if kept and kept[0] == state:
            return kept[1]

        def work_out() -> FindingsView:
            stored = self._runs.put(key, self._runs.get(key) or ReportedRun(self._db, run))
            baseline = baseline_of(self._db, since) if since and since.status == "finished" else None
            experiments = browsing.experiments_of(self._db, run)
            view = FindingsView(
                stored,
                findings_of(stored, baseline),
                hardenings_of(stored) if experiments else [],
                {
                    label: obstacle(stored, label)
                    for label in {one.target for one in stored.groups if one.held}
                },
                [one for one in experiments if one.status == "running"],
                [one for one in experiments if one.status not in ("running", "finished")],
            )
            return self._views.put(name, (state, view))[1]

        unread += [run.id] * (not self._runs.get(key)) + ([since.id] if since else [])
        counts = (queries.count_rounds(self._db, one, None, "vulnerable") for one in unread)
        if len(unread) < MANY_RUNS and sum(counts) < MANY_BREACHES:
            return work_out()
        self._summaries.in_background(work_out)
        return kept[1] if kept else None
