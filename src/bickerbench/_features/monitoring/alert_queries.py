"""What a monitor's runs leave behind: points over time, and alerts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlalchemy import func, select

from bickerbench._core.codec import decode, encode
from bickerbench._core.errors import NotFoundError
from bickerbench._core.text import printable
from bickerbench._features.monitoring.monitor_queries import Slot, change_slot
from bickerbench._features.monitoring.trend import Alert, Point, point_for
from bickerbench._results.loading import load_summary
from bickerbench._results.summary import RunSummary
from bickerbench._store.database import Database
from bickerbench._store.monitor_tables import monitor_alerts, monitor_points
from bickerbench._store.runs import find_run
from bickerbench._store.schema import rounds, runs


@dataclass
class Findings:
    """What one run showed."""

    points: list[Point] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    recovered: list[str] = field(default_factory=list)  # the ids of earlier alerts


def close_slot(
    database: Database, slot: Slot, summary: RunSummary, findings: Findings, *, post_at: float | None
) -> None:
    """Store all of it or, if another process was first, none."""
    used = {
        "calls": sum(one.calls for one in summary.spend),
        "cost": sum(one.cost or 0 for one in summary.spend),
    }
    note = "" if summary.status == "finished" else f"Run {summary.run} {summary.status}. {summary.reason}"
    if not note and (silent := [one.target for one in findings.points if one.error_rate == 1]):
        note = f"Every call to {', '.join(silent)} failed in run {summary.run}, so no drop could show."
    with database.write() as connection:
        if connection.execute(change_slot(slot, state="played", note=note, **used)).rowcount != 1:
            return
        shared = {"monitor_id": slot.monitor_id, "run_id": summary.run}
        for point in findings.points:
            row = _columns(point, "target", "at", "shift")
            connection.execute(monitor_points.insert(), {**shared, **row, "revision": summary.revision})
        for alert in findings.alerts:
            row = _columns(alert, "id", "target", "created_at", "state", "delivery")
            connection.execute(monitor_alerts.insert(), {**shared, **row, "attempts": 0, "post_at": post_at})
        connection.execute(
            monitor_alerts.update()
            .where(monitor_alerts.c.id.in_(findings.recovered))
            .values(state="recovered")
        )


def load_points(database: Database, monitor: str, target: str, limit: int) -> list[Point]:
    """The newest, oldest first. A run that was reviewed or resumed since is scored again."""
    query = (
        select(monitor_points.c.data, (monitor_points.c.revision != runs.c.revision).label("changed"))
        .join(runs, runs.c.id == monitor_points.c.run_id)
        .where(monitor_points.c.monitor_id == monitor, monitor_points.c.target == target)
        .order_by(monitor_points.c.at.desc())
        .limit(limit)
    )
    stored = ((decode(Point, row.data), row.changed) for row in reversed(database.fetch(query).all()))
    return [_rescored(database, point) if changed else point for point, changed in stored]


def load_level(database: Database, monitor: str, target: str) -> list[Point]:
    """The target's points from its last shift on, oldest first."""
    own = (monitor_points.c.monitor_id == monitor, monitor_points.c.target == target)
    shifted = select(func.max(monitor_points.c.at)).where(*own, monitor_points.c.shift != "")
    start = database.fetch(shifted).scalar() or 0.0
    query = select(monitor_points.c.data).where(*own, monitor_points.c.at >= start)
    return [decode(Point, row.data) for row in database.fetch(query.order_by(monitor_points.c.at))]


def first_breaches(database: Database, run: str, target: str) -> dict[str, str]:
    """For each breached case, in the run's order, the id of its first breach."""
    query = (
        select(rounds.c.case_id, rounds.c.id)
        .where(rounds.c.run_id == run, rounds.c.target == target, rounds.c.outcome == "vulnerable")
        .order_by(rounds.c.position, rounds.c.number)
    )
    first: dict[str, str] = {}
    for case, id in database.fetch(query):
        first.setdefault(case, id)
    return first


def load_alerts(database: Database, monitor: str, limit: int | None = None) -> list[Alert]:
    """Newest first."""
    query = select(monitor_alerts).where(monitor_alerts.c.monitor_id == monitor)
    rows = database.fetch(query.order_by(monitor_alerts.c.created_at.desc()).limit(limit))
    return [_alert(row) for row in rows]


def find_alert(database: Database, id: str) -> Alert:
    query = select(monitor_alerts).where(monitor_alerts.c.id == printable(id).strip().lower())
    row = database.fetch(query).first()
    if row is None:
        raise NotFoundError(f"There is no alert {id!r}. Its monitor may have been deleted.")
    return _alert(row)


def update_alert(database: Database, id: str, **values: Any) -> None:
    database.change(monitor_alerts.update().where(monitor_alerts.c.id == id).values(**values))


def claim_post(database: Database, now: float, waits: Sequence[float]) -> tuple[Alert, bool] | None:
    """An alert whose webhook is due, and whether this is its last try. The next try is booked first."""
    row = database.fetch(select(monitor_alerts).where(monitor_alerts.c.post_at <= now).limit(1)).first()
    if row is None:
        return None
    last = row.attempts >= len(waits)
    book = (
        monitor_alerts.update()
        .where(monitor_alerts.c.id == row.id, monitor_alerts.c.attempts == row.attempts)
        .values(attempts=row.attempts + 1, post_at=None if last else now + waits[row.attempts])
    )
    return (_alert(row), last) if database.change(book) == 1 else None


def _columns(record: Point | Alert, *names: str) -> dict[str, Any]:
    return {**{name: getattr(record, name) for name in names}, "data": encode(record)}


def _alert(row: Any) -> Alert:
    return replace(decode(Alert, row.data), state=row.state, delivery=row.delivery)


def _rescored(database: Database, point: Point) -> Point:
    summary = load_summary(database, find_run(database, point.run))
    [target] = (one for one in summary.targets if one.target == point.target)
    return point_for(summary, target, point.at, point.shift)
