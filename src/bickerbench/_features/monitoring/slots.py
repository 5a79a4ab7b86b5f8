"""One scheduled run of a monitor (a slot): claimed when due, played within the budget, then checked."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

from croniter import croniter

from bickerbench._core.errors import BickerBenchError, NotFoundError
from bickerbench._core.records import Run
from bickerbench._core.settings import make_settings
from bickerbench._engine import running
from bickerbench._engine.planning import plan_from
from bickerbench._engine.watcher import Watcher
from bickerbench._features.monitoring import alert_queries, monitor_queries
from bickerbench._features.monitoring.alert_rule import DriftCheck
from bickerbench._features.monitoring.monitor_queries import SavedMonitor, Slot
from bickerbench._results.loading import load_summary
from bickerbench._results.saved_applications import find_application
from bickerbench._store import runs
from bickerbench._store.database import Database

BUDGET_SECONDS = 30 * 86400
START_SECONDS = 3600  # from a claim to a stored run, which may take a model's download


def next_slot(schedule: str, after: float) -> float:
    return float(croniter(schedule, datetime.fromtimestamp(after, UTC)).get_next(float))


def claim_due(database: Database, now: float) -> list[tuple[SavedMonitor, Slot]]:
    """The next slot is counted from now, so any downtime is made up by a single run."""
    return [
        (saved, slot)
        for saved in monitor_queries.load_monitors(database, due_by=now)
        if (
            slot := monitor_queries.claim_slot(
                database, saved.monitor, now, next_slot(saved.monitor.schedule, now)
            )
        )
    ]


def play_slot(database: Database, saved: SavedMonitor, slot: Slot, stopping: Callable[[], bool]) -> None:
    """A slot that cannot run says why on the dashboard, and the next is tried as usual."""
    watcher = _SlotWatcher(database, slot, stopping)
    try:
        if (caps := _caps(database, saved, slot)) is None:
            note = "Skipped: what is left of the budget for these 30 days would not cover a run."
            monitor_queries.update_slot(database, slot, state="skipped", note=note)
            return
        cases = monitor_queries.monitor_cases(database, slot.monitor_id)
        now = [find_application(database, id).target for id in saved.monitor.applications if saved.follows]
        planned = plan_from(make_settings(saved.settings, caps, {"targets": now or None}), cases, db=database)
        running.run(replace(planned, library=saved.library), db=database, watcher=watcher)
    except Exception as error:
        expected = isinstance(error, BickerBenchError)
        if not expected:
            logging.getLogger("bickerbench").exception("Monitor %s failed.", saved.monitor.name)
        if watcher.run is None:  # otherwise the slot is settled from what its run stored
            why = error if expected else f"{type(error).__name__}; see the server's or worker's log."
            monitor_queries.update_slot(database, slot, state="failed", note=f"Could not start: {why}")


def settle_slots(database: Database, now: float) -> None:
    """Close each slot whose run has ended, whichever process played it and however it ended."""
    for slot in monitor_queries.playing_slots(database):
        if slot.run:
            _settle(database, slot, slot.run, now)
        elif now - slot.claimed_at > START_SECONDS:
            monitor_queries.update_slot(
                database, slot, state="failed", note="Could not start: its process ended."
            )


def _settle(database: Database, slot: Slot, run_id: str, now: float) -> None:
    try:
        run, monitor = (
            runs.find_run(database, run_id),
            monitor_queries.find_monitor(database, slot.monitor_id).monitor,
        )
    except NotFoundError:
        monitor_queries.update_slot(database, slot, state="failed", note=f"Run {run_id} was deleted.")
        return
    if run.status != "running":
        summary = load_summary(database, run)
        findings = DriftCheck(database, monitor, summary, now).findings(slot.due_at)
        alert_queries.close_slot(database, slot, summary, findings, post_at=now if monitor.webhook else None)


def _caps(database: Database, saved: SavedMonitor, slot: Slot) -> dict[str, float] | None:
    """The run's caps, held to what is left of the budget. None if the last run would not fit in that."""
    monitor, caps = saved.monitor, {}
    calls, cost = monitor_queries.used_since(database, monitor.id, slot.claimed_at - BUDGET_SECONDS)
    last = monitor_queries.latest_slot(database, monitor.id, "played") or slot
    for name, budget, used, needed in (
        ("max_calls", monitor.budget_calls, calls, last.calls),
        ("max_cost", monitor.budget, cost, last.cost),
    ):
        if budget is not None:
            if used >= budget or (used and budget - used < needed):
                return None
            caps[name] = min(budget - used, saved.settings.get(name) or budget)
    return caps


class _SlotWatcher(Watcher):
    def __init__(self, database: Database, slot: Slot, stopping: Callable[[], bool]) -> None:
        self._database, self._slot, self._stopping = database, slot, stopping
        self._wanted = False
        self.run: str | None = None

    def started(self, run: Run, rounds_played: int) -> None:
        self.run = run.id
        with suppress(BickerBenchError):  # a run that no slot knows of would spend outside the budget
            self._wanted = monitor_queries.update_slot(self._database, self._slot, run=run.id)

    def wants_stop(self) -> bool:
        return self._stopping() or not self._wanted
