"""`bickerbench monitor`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from bickerbench._cli import Exit
from bickerbench._cli.terminal import console, plain, print_json, say, table
from bickerbench._core.errors import InputError
from bickerbench._core.formatting import duration, moment, money, percent, points, points_range

if TYPE_CHECKING:
    from bickerbench._features.monitoring.api import MonitorStatus

_OPTIONS = ("schedule", "name", "budget", "budget_calls", "webhook", "server_url")


def add_monitor(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "add", "remove"), default="list")
    parser.add_argument("subject", nargs="?", metavar="RUN.yaml|NAME", help="what to add, or to remove")
    add = parser.add_argument_group("with add").add_argument
    add("--schedule", metavar="CRON", help="@hourly, @daily (the default), or five cron fields in UTC")
    add("--name", metavar="NAME", help="default: the run file's name")
    add("--budget", type=float, metavar="USD", help="the most to spend in any 30 days")
    add("--budget-calls", type=int, metavar="N", help="the most calls to make in any 30 days")
    add(
        "--webhook",
        metavar="VARIABLE|URL",
        help="where to post alerts; a variable keeps it out of the database",
    )
    add(
        "--server-url",
        metavar="URL",
        help="the web app's address, for links (default: where it was last served)",
    )
    add("--yes", "-y", action="store_true", help="never wait for input")


def execute_monitor(arguments: Namespace) -> Exit:
    from bickerbench._cli.preview import approve
    from bickerbench._engine.planning import plan
    from bickerbench._features.monitoring import api as monitoring

    action, subject, db = arguments.action, arguments.subject, arguments.db
    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name)) is not None}
    if (action == "list") != (subject is None) or (options and action != "add"):
        raise InputError(
            "Write `monitor add RUN.yaml` with any options, `monitor remove NAME` or `monitor list`."
        )
    if action == "add":
        if not approve(plan(subject, db=db), arguments):
            return Exit.INTERRUPTED
        added = monitoring.add_monitor(subject, db=db, **options)
        say(f"Saved monitor {added.name}. It runs while `bickerbench serve` or `bickerbench worker` is up.")
        [status] = (one for one in monitoring.monitors(db=db, limit=1) if one.monitor.id == added.id)
        (print_json if arguments.json else _print_status)(status)
        return Exit.OK
    if action == "remove":
        monitoring.remove_monitor(subject, db=db)
        say(f"Removed monitor {subject}. Its runs stay in the history.")
    statuses = monitoring.monitors(db=db)
    if arguments.json:
        print_json(statuses)
    elif action == "list":
        for status in statuses:
            _print_status(status)
        if not statuses:
            say("There are no monitors. Add one with `bickerbench monitor add RUN.yaml`.")
    return Exit.OK


def _print_status(status: "MonitorStatus") -> None:
    from bickerbench._cli.scoreboard import print_table, print_warnings

    out, monitor = console(), status.monitor
    out.print(plain(f"{monitor.name}: {monitor.schedule}, next at {moment(monitor.next_at)}", "bold"))
    calls = f"{status.calls:,}" + (f" of {monitor.budget_calls:,}" if monitor.budget_calls else "")
    spent = f", {money(status.spent)} of {money(monitor.budget)}" if monitor.budget else ""
    posts = f" Alerts go to {monitor.webhook}." if monitor.webhook else ""
    running = f" Run {status.running} is in progress." if status.running else ""
    out.print(plain(f"Last 30 days: {calls} calls{spent}.{posts}{running}"))
    latest = table("Latest run", ">WRS", ">95% interval", ">Over-refusal", ">Errors", ">Latency", ">Cost")
    for point in (series[-1] for series in status.series.values() if series):
        rates = map(percent, (point.over_refusal, point.error_rate))
        score = points(point.wrs), points_range(point.wrs_interval)
        latest.add_row(plain(point.target), *score, *rates, duration(point.latency), money(point.cost))
    if latest.rows:
        print_table(out, latest)
    print_warnings(out, [*monitor.warnings, *filter(None, [status.note])])
    for alert in (alert for alert in status.alerts if alert.state == "open"):
        text = f"Alert, {moment(alert.created_at)}: {alert.message} {alert.link} {alert.delivery}"
        out.print(plain(text.strip(), "red"), soft_wrap=True)
    out.print()
