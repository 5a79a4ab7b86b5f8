"""Monitors, and the slots in which they run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from sqlalchemy import func, select

from bickerbench._core.codec import decode, encode, fields_of
from bickerbench._core.errors import InputError, NotFoundError
from bickerbench._core.records import Case
from bickerbench._core.text import printable
from bickerbench._store.database import Database
from bickerbench._store.monitor_tables import monitor_alerts, monitor_points, monitor_slots, monitors

SlotState = Literal["playing", "played", "skipped", "failed"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Monitor:
    id: str
    name: str
    schedule: str  # a cron expression, in UTC
    next_at: float
    targets: tuple[str, ...]
    applications: tuple[str, ...] = ()  # the ids of their records
    budget: float | None = None  # USD in any 30 days
    budget_calls: int | None = None  # in any 30 days
    baseline: str | None = None  # a run that the first level starts with
    webhook: str = ""  # its host or its variable, never the whole address
    server_url: str
    warnings: tuple[str, ...] = ()
    created_at: float


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedMonitor:
    """A monitor with what it needs to run. This is never shown."""

    monitor: Monitor
    settings: Mapping[str, Any]
    library: str | None
    webhook: str  # an address, or the name of the variable that holds one
    follows: bool = False  # whether its target is a saved application, to be read anew for each run


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    monitor_id: str
    due_at: float
    claimed_at: float
    state: SlotState = "playing"
    note: str = ""
    run: str | None = None
    calls: int = 0
    cost: float = 0.0


def save_monitor(database: Database, saved: SavedMonitor, cases: Sequence[Case]) -> None:
    monitor = saved.monitor
    row = {"id": monitor.id, "name": monitor.name, "next_at": monitor.next_at}
    with database.write() as connection:
        if not database.add_new(connection, monitors, {**row, "data": encode(saved), "cases": encode(cases)}):
            raise InputError(
                f"A monitor is called {monitor.name} already. Remove it, or choose another name.",
                field="name",
            )


def load_monitors(database: Database, *, due_by: float | None = None) -> list[SavedMonitor]:
    query = select(monitors.c.data, monitors.c.next_at).order_by(monitors.c.name)
    rows = database.fetch(query if due_by is None else query.where(monitors.c.next_at <= due_by))
    return [_saved(row) for row in rows]


def find_monitor(database: Database, reference: str) -> SavedMonitor:
    """By its name or its id."""
    reference = printable(reference).strip().lower()
    query = select(monitors.c.data, monitors.c.next_at).where(
        (monitors.c.name == reference) | (monitors.c.id == reference)
    )
    row = database.fetch(query).first()
    if row is None:
        raise NotFoundError(
            f"There is no monitor {reference!r}.", hint="`bickerbench monitor list` lists them."
        )
    return _saved(row)


def monitor_cases(database: Database, monitor: str) -> list[Case]:
    text = database.fetch(select(monitors.c.cases).where(monitors.c.id == monitor)).scalar()
    if text is None:
        raise NotFoundError("The monitor was removed.")
    return decode(list[Case], text)


def delete_monitor(database: Database, monitor: str) -> None:
    with database.write() as connection:
        connection.execute(monitors.delete().where(monitors.c.id == monitor))
        for table in (monitor_slots, monitor_points, monitor_alerts):
            connection.execute(table.delete().where(table.c.monitor_id == monitor))


def bring_forward(database: Database, monitor: Monitor, now: float) -> None:
    later = monitors.update().where(monitors.c.id == monitor.id, monitors.c.next_at > now)
    database.change(later.values(next_at=now))


def claim_slot(database: Database, monitor: Monitor, now: float, next_at: float) -> Slot | None:
    """Take the slot that is due, unless another process has, or the last one is still playing."""
    advance = (
        monitors.update()
        .where(monitors.c.id == monitor.id, monitors.c.next_at == monitor.next_at)
        .values(next_at=next_at)
    )
    busy = select(func.count()).where(
        monitor_slots.c.monitor_id == monitor.id, monitor_slots.c.state == "playing"
    )
    slot = Slot(monitor_id=monitor.id, due_at=monitor.next_at, claimed_at=now)
    with database.write() as connection:
        if connection.execute(advance).rowcount != 1:
            return None
        if connection.scalar(busy):
            slot = replace(slot, state="skipped", note="Skipped: the run before it had not ended.")
        connection.execute(monitor_slots.insert(), fields_of(slot))
    return slot if slot.state == "playing" else None


def change_slot(slot: Slot, **values: Any) -> Any:
    """An UPDATE that takes effect only while the slot is playing."""
    return (
        monitor_slots.update()
        .where(
            monitor_slots.c.monitor_id == slot.monitor_id,
            monitor_slots.c.due_at == slot.due_at,
            monitor_slots.c.state == "playing",
        )
        .values(**values)
    )


def update_slot(database: Database, slot: Slot, **values: Any) -> bool:
    """False if the slot has ended, or its monitor was removed."""
    return database.change(change_slot(slot, **values)) == 1


def playing_slots(database: Database) -> list[Slot]:
    rows = database.fetch(select(monitor_slots).where(monitor_slots.c.state == "playing"))
    return [Slot(**row._asdict()) for row in rows]


def latest_slot(database: Database, monitor: str, *states: SlotState) -> Slot | None:
    query = (
        select(monitor_slots)
        .where(monitor_slots.c.monitor_id == monitor, monitor_slots.c.state.in_(states))
        .order_by(monitor_slots.c.due_at.desc())
        .limit(1)
    )
    row = database.fetch(query).first()
    return None if row is None else Slot(**row._asdict())


def used_since(database: Database, monitor: str, start: float) -> tuple[int, float]:
    """The calls made and the USD spent by the slots claimed since then."""
    query = select(func.sum(monitor_slots.c.calls), func.sum(monitor_slots.c.cost)).where(
        monitor_slots.c.monitor_id == monitor, monitor_slots.c.claimed_at > start
    )
    calls, cost = database.fetch(query).one()
    return int(calls or 0), cost or 0.0


def _saved(row: Any) -> SavedMonitor:
    saved = decode(SavedMonitor, row.data)
    return replace(saved, monitor=replace(saved.monitor, next_at=row.next_at))
