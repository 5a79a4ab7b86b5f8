"""Runs' summaries, kept until the run changes. Scoring a large run takes seconds."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

from bickerbench._api import browsing, results
from bickerbench._errors import BickerBenchError
from bickerbench._records import Run
from bickerbench._scoring.gates import gates_of
from bickerbench._scoring.glance import Glance
from bickerbench._scoring.summary import RunSummary, summarise
from bickerbench._store.database import Database
from bickerbench._web.recent import Recent

KEPT_SUMMARIES = 200
LARGE_RUN = 10_000  # cases times targets
UNSCORED = -1  # the revision of a summary that only stands in

T = TypeVar("T")


class Scores:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._kept: Recent[RunSummary] = Recent(KEPT_SUMMARIES)
        self._derived: Recent[Any] = Recent(KEPT_SUMMARIES)
        self._scoring = threading.Lock()
        self.turns = 0  # of scoring in the background; a page is stale once it rises

    def exact(self, run: Run) -> RunSummary:
        kept = self._kept.get(run.id)
        # A baseline gate also depends on another run.
        if kept and _is_current(kept, run) and not run.settings.get("baseline"):
            return kept
        return self._kept.put(run.id, results.show(run.id, db=self._db))

    def quick(self, run: Run) -> RunSummary:
        """For a page. A large run shows its last scores, or none, until the new ones are ready."""
        if not _is_large(run):
            return self.exact(run)
        kept = self._kept.get(run.id) or replace(summarise(run, [], []), revision=UNSCORED)
        if not _is_current(kept, run) and self._scoring.acquire(blocking=False):
            threading.Thread(target=self._catch_up, args=(run,), daemon=True).start()
        return replace(kept, status=run.status, reason=run.reason)

    def listed(self, runs: Sequence[Run]) -> list[tuple[Run, Glance | RunSummary]]:
        """For a list. A gate takes a whole summary, and so does a run too large to read on every visit."""
        plain = [run for run in runs if not (_is_large(run) or gates_of(run))]
        glances = browsing.glances(plain, db=self._db)
        return [(run, glances.get(run.id) or self.quick(run)) for run in runs]

    def beside(self, run: Run, name: Hashable, work_out: Callable[[], T]) -> T:
        """Something else that reads the whole run, kept for as long as its summary is."""
        key = (name, run.id, self.quick(run).revision)
        kept = self._derived.get(key)
        return self._derived.put(key, work_out()) if kept is None else cast(T, kept)

    def _catch_up(self, run: Run) -> None:
        began = time.monotonic()
        try:
            with suppress(BickerBenchError):  # it was deleted meanwhile
                self.exact(run)
            if run.status == "running":
                self.turns += 1
                time.sleep(2 * (time.monotonic() - began))  # or scoring would starve the run itself
        finally:
            self._scoring.release()
            self.turns += 1


def _is_large(run: Run) -> bool:
    return run.case_count * len(run.targets) >= LARGE_RUN


def _is_current(summary: RunSummary, run: Run) -> bool:
    return (summary.revision, summary.status) == (run.revision, run.status)
