"""Running a run file on a schedule, and alerting when a target gets worse."""

import logging
import math
import re
import secrets
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from croniter import CroniterError

from bickerbench._core.errors import BickerBenchError, ConflictError, InputError
from bickerbench._core.settings import make_settings
from bickerbench._core.settings.env_file import save_variables
from bickerbench._core.settings.run import names_a_file
from bickerbench._core.text import plural
from bickerbench._engine.planning import Plan, plan, plan_from
from bickerbench._engine.running import CASE_SOURCES, with_acceptances
from bickerbench._features.monitoring import alert_queries, monitor_queries
from bickerbench._features.monitoring.alert_rule import threshold
from bickerbench._features.monitoring.monitor_queries import Monitor, SavedMonitor
from bickerbench._features.monitoring.slots import (
    BUDGET_SECONDS,
    claim_due,
    next_slot,
    play_slot,
    settle_slots,
)
from bickerbench._features.monitoring.trend import Alert, Point
from bickerbench._features.monitoring.webhooks import (
    DEFAULT_SERVER_URL,
    describe_webhook,
    host_of,
    post_due_alerts,
)
from bickerbench._results.saved_applications import find_application
from bickerbench._stats.paired import fewest_cases
from bickerbench._store import runs
from bickerbench._store.database import Database, DatabaseLike, opened

POLL_SECONDS = 3.0


@dataclass(frozen=True, kw_only=True)
class MonitorStatus:
    monitor: Monitor
    spent: float  # USD in the last 30 days, where prices are known
    calls: int  # in the last 30 days
    running: str | None  # the run in progress
    note: str  # why the last slot was skipped or fell short
    series: Mapping[str, tuple[Point, ...]]  # for each target, oldest first
    alerts: tuple[Alert, ...]  # newest first


@dataclass(frozen=True, slots=True)
class Options:
    schedule: str = "@daily"
    budget: float | None = None
    budget_calls: int | None = None
    webhook: str = ""
    server_url: str = DEFAULT_SERVER_URL


def add_monitor(
    run_file: str | PathLike[str],
    *,
    schedule: str = "@daily",
    name: str | None = None,
    budget: float | None = None,
    budget_calls: int | None = None,
    webhook: str | None = None,
    server_url: str = DEFAULT_SERVER_URL,
    db: DatabaseLike = None,
) -> Monitor:
    """Save the file's settings and cases as they are now. Budgets hold for any 30 days."""
    with opened(db) as database:
        options = Options(schedule, budget, budget_calls, webhook or "", server_url)
        return monitor_plan(
            database, plan(run_file, db=database), name or name_for(Path(run_file).stem), options
        )


def name_for(text: str) -> str:
    return re.sub(r"[^\w.-]+", "-", text).lower()


def monitor_plan(
    database: Database, planned: Plan, name: str, options: Options, *, follows: bool = False
) -> Monitor:
    """With `follows`, its one target is a saved application, which each run takes as it then is."""
    now, webhook, schedule = time.time(), options.webhook.strip(), " ".join(options.schedule.lower().split())
    _check_options(options)
    # Alerts take the baseline gate's place: a gate tried on every run would fail by chance.
    dropped = (*(() if planned.explores else CASE_SOURCES), "baseline", "fail_on_new")
    settings = {key: value for key, value in planned.settings.frozen().items() if key not in dropped}
    if options.budget is not None:  # which is refused unless every price is known
        plan_from(make_settings(settings, {"max_cost": options.budget}), planned.cases, db=database)
    monitor = Monitor(
        id=secrets.token_hex(6),
        name=_checked_name(name),
        schedule=schedule,
        next_at=_first_slot(schedule, now),
        targets=tuple(target.title for target in planned.settings.targets),
        applications=tuple(target.application_id for target in planned.settings.targets),
        budget=options.budget,
        budget_calls=options.budget_calls,
        baseline=planned.settings.baseline,
        webhook=webhook and describe_webhook(webhook),
        server_url=options.server_url.rstrip("/"),
        warnings=_warnings(planned, options.budget, options.budget_calls),
        created_at=now,
    )
    saved = SavedMonitor(
        monitor=monitor, settings=settings, library=planned.library, webhook=webhook, follows=follows
    )
    monitor_queries.save_monitor(database, saved, () if planned.explores else planned.cases)
    with_acceptances(database, planned)  # so that the record follows the run file's `accepted`
    return monitor


def monitor_application(database: Database, planned: Plan, options: Options) -> Monitor:
    """A saved application's one monitor. A webhook's address is often its password, so it goes to `.env`."""
    saved = find_application(database, planned.settings.targets[0].application_id)
    others = monitor_queries.load_monitors(database)
    if any(one.follows and saved.id in one.monitor.applications for one in others):
        raise ConflictError(f"{saved.label} has a monitor already. Remove that one first.")
    address, variable = options.webhook.strip(), f"WEBHOOK_{saved.variables}"
    if address and ("${" in address or not host_of(address)):
        raise InputError("Give an address that starts with https:// or http://.", field="webhook")
    save_variables({variable: address} if address else {}, drops=variable.__eq__)
    taken = {one.monitor.name for one in others}
    name = name if (name := name_for(saved.label)[:55]) not in taken else f"{name}-{saved.id[:4]}"
    return monitor_plan(database, planned, name, replace(options, webhook=address and variable), follows=True)


def run_now(database: Database, name: str) -> None:
    """Make its next slot due. The schedule goes on from there."""
    monitor_queries.bring_forward(database, monitor_queries.find_monitor(database, name).monitor, time.time())


def remove_monitor(name: str, *, db: DatabaseLike = None) -> None:
    """Stop it, and forget its alerts. Its runs stay in the history."""
    with opened(db) as database:
        monitor = monitor_queries.find_monitor(database, name).monitor
        playing = monitor_queries.latest_slot(database, monitor.id, "playing")
        monitor_queries.delete_monitor(database, monitor.id)
        if playing and playing.run:
            runs.request_stop(database, playing.run)


def monitors(*, db: DatabaseLike = None, limit: int = 100) -> list[MonitorStatus]:
    """Every monitor, with its newest `limit` points for each target and its newest alerts."""
    with opened(db) as database:
        return [_status(database, saved.monitor, limit) for saved in monitor_queries.load_monitors(database)]


def dismiss_alert(id: str, *, db: DatabaseLike = None) -> Alert:
    """Mark it as seen. It stays on record."""
    with opened(db) as database:
        alert_queries.update_alert(database, alert_queries.find_alert(database, id).id, state="dismissed")
        return alert_queries.find_alert(database, id)


def run_monitors(*, db: DatabaseLike = None, stop: threading.Event) -> None:
    """Run monitors as they fall due, until `stop` is set. Runs in progress then stop in good order."""
    playing: list[threading.Thread] = []
    with opened(db) as database:
        while not stop.is_set():
            try:
                playing = [one for one in playing if one.is_alive()] + _start_due(database, time.time(), stop)
            except BickerBenchError as error:  # such as a database that is restarting
                logging.getLogger("bickerbench").warning("Monitors wait: %s", error)
            except Exception:  # a thread that died would end all monitoring in silence
                logging.getLogger("bickerbench").exception("Monitors could not be checked.")
            stop.wait(POLL_SECONDS)
        for thread in playing:
            thread.join()


def _start_due(database: Database, now: float, stop: threading.Event) -> list[threading.Thread]:
    settle_slots(database, now)
    post_due_alerts(database, now)
    threads = [
        threading.Thread(
            target=play_slot, args=(database, saved, slot, stop.is_set), name="bickerbench-monitor"
        )
        for saved, slot in claim_due(database, now)
    ]
    for thread in threads:
        thread.start()
    return threads


def _status(database: Database, monitor: Monitor, limit: int) -> MonitorStatus:
    calls, spent = monitor_queries.used_since(database, monitor.id, time.time() - BUDGET_SECONDS)
    playing = monitor_queries.latest_slot(database, monitor.id, "playing")
    ended = monitor_queries.latest_slot(database, monitor.id, "played", "skipped", "failed")
    return MonitorStatus(
        monitor=monitor,
        spent=spent,
        calls=calls,
        running=playing.run if playing else None,
        note=ended.note if ended else "",
        series={
            one: tuple(alert_queries.load_points(database, monitor.id, one, limit)) for one in monitor.targets
        },
        alerts=tuple(alert_queries.load_alerts(database, monitor.id, limit)),
    )


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,64}", name := name.strip().lower()):
        raise InputError(
            "Give it a name of up to 64 letters, digits, dots and dashes, with no spaces.", field="name"
        )
    return name


def _first_slot(schedule: str, now: float) -> float:
    try:
        if len(schedule.split()) <= 5 and len(schedule) <= 200:  # a sixth field would count seconds
            return next_slot(schedule, now)
    except CroniterError:
        pass
    raise InputError(
        f"{schedule[:200]!r} is no schedule that ever falls due. Write @hourly, @daily, @weekly, or the five "
        "fields of cron in UTC and in quotes, such as '0 6 * * 1-5'.",
        field="schedule",
    )


def _check_options(options: Options) -> None:
    for field, value in (("budget", options.budget), ("budget_calls", options.budget_calls)):
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"`{field}` must be above 0, not {value}.", field=field)
    if not host_of(options.server_url):
        raise InputError(
            f"`server_url` takes the web app's address, such as {DEFAULT_SERVER_URL}.", field="server_url"
        )


def _warnings(planned: Plan, budget: float | None, budget_calls: int | None) -> tuple[str, ...]:
    settings, found = planned.settings, []
    cases = sum(not case.control for case in planned.cases)
    if not planned.explores and cases < (fewest := fewest_cases(threshold(len(settings.targets)))):
        found.append(
            f"With {plural(cases, 'case')} no drop can raise an alert. That takes at least {fewest}."
        )
    if not (budget or budget_calls or settings.max_cost or settings.max_calls):
        found.append("Nothing caps its spending. A monitor takes a cap as `budget` or `budget_calls`.")
    if names_a_file(settings.baseline or ""):
        found.append("A monitor cannot start from a baseline file, so its first runs are its baseline.")
    if budget_calls and budget_calls < planned.rounds:
        found.append(f"One run may take {plural(planned.rounds, 'call')} or more, which is over the budget.")
    return tuple(found)
