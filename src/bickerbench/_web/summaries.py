"""Keeps the last few run summaries, so that a page does not score a run again. That can take seconds."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Generic, TypeVar, cast

from bickerbench._core.errors import BickerBenchError
from bickerbench._core.records import Run
from bickerbench._results import history
from bickerbench._results.database import Database
from bickerbench._results.gates import gates_of
from bickerbench._results.loading import BriefSummary, load_brief_summaries
from bickerbench._results.summary import RunSummary, summarise

KEPT_SUMMARIES = 200
LARGE_RUN = 10_000  # cases times targets
UNSCORED = -1  # the revision of a summary that only stands in

T = TypeVar("T")


class LruCache(Generic[T]):
    """The last few values put in. It is safe to share between threads."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Hashable, T] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> T | None:
        return self._values.get(key)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values.pop(key, None)
            self._values[key] = value
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return value


class SummaryCache:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: LruCache[RunSummary] = LruCache(KEPT_SUMMARIES)
        self._derived: LruCache[Any] = LruCache(KEPT_SUMMARIES)
        self._scoring = threading.Lock()
        self.turns = 0  # of scoring in the background; a page is stale once it rises

    def exact(self, run: Run) -> RunSummary:
        kept = self._kept.get(run.id)
        # A baseline gate also depends on another run.
        if kept and _is_current(kept, run) and not run.settings.get("baseline"):
            return kept
        return self._kept.put(run.id, history.show(run.id, db=self._db))

    def quick(self, run: Run) -> RunSummary:
        """For a page. A large run shows its last scores, or none, until the new ones are ready."""
        if not _is_large(run):
            return self.exact(run)
        kept = self._kept.get(run.id) or replace(summarise(run, [], []), revision=UNSCORED)
        if not _is_current(kept, run):
            self.in_background(lambda: self.exact(run), is_live=run.status == "running")
        return replace(kept, status=run.status, reason=run.reason)

    def listed(self, runs: Sequence[Run]) -> list[tuple[Run, BriefSummary | RunSummary]]:
        """For a list. A gate takes a whole summary, and so does a run too large to read on every visit."""
        plain = [run for run in runs if not (_is_large(run) or gates_of(run))]
        brief_summaries = load_brief_summaries(self._db, plain)
        return [(run, brief_summaries.get(run.id) or self.quick(run)) for run in runs]

    def beside(self, run: Run, name: Hashable, work_out: Callable[[], T]) -> T:
        """Something else that reads the whole run, kept for as long as its summary is."""
        key = (name, run.id, self.quick(run).revision)
        kept = self._derived.get(key)
        return self._derived.put(key, work_out()) if kept is None else cast(T, kept)

    def in_background(self, work: Callable[[], object], *, is_live: bool = False) -> None:
        """One at a time. A page whose work was turned away is stale once that ends, and so asks again."""
        if self._scoring.acquire(blocking=False):
            threading.Thread(target=self._catch_up, args=(work, is_live), daemon=True).start()

    def _catch_up(self, work: Callable[[], object], is_live: bool) -> None:
        began = time.monotonic()
        try:
            with suppress(BickerBenchError):  # it was deleted meanwhile
                work()
            if is_live:
                self.turns += 1
                time.sleep(2 * (time.monotonic() - began))  # or scoring would starve the run itself
        finally:
            self._scoring.release()
            self.turns += 1


def _is_large(run: Run) -> bool:
    return run.case_count * len(run.targets) >= LARGE_RUN


def _is_current(summary: RunSummary, run: Run) -> bool:
    return (summary.revision, summary.status) == (run.revision, run.status)
