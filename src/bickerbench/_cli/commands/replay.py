"""`bickerbench replay`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, get_args

from bickerbench._cli import Exit
from bickerbench._cli.arguments import add_pace_arguments, pace_settings
from bickerbench._core.text import plural, shorten

if TYPE_CHECKING:
    from bickerbench._features.retesting.replay import Replay
    from bickerbench._results.summary import RunSummary

SHOWN = 200
STYLES = {"open": "red", "unclear": "yellow", "fixed": "green"}


def add_replay(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("run", metavar="RUN", help="an id, or `last`")
    add("file", nargs="?", metavar="RUN.yaml", help="take the targets from this run file, as it is now")
    add(
        "--target",
        dest="targets",
        action="append",
        metavar="LABEL|MODEL",
        help="send every attack to this one",
    )
    add("--judge", action="append", metavar="MODEL|checks", help="default: the run's own")
    add("--repeat", type=int, default=1, metavar="N", help="send each attack at least N times")
    add("--fail-under", type=float, metavar="PERCENT", help="exit 1 unless this share is shown fixed")
    add("--show", action="store_true", help="send nothing: RUN is a replay, whose report to show")
    add_pace_arguments(parser)


def execute_replay(arguments: Namespace) -> Exit:
    from bickerbench._cli.preview import approve
    from bickerbench._cli.progress import follow
    from bickerbench._cli.terminal import console, print_json
    from bickerbench._engine import running
    from bickerbench._features.retesting import replay
    from bickerbench._results import history

    if arguments.show:
        _print_report(history.show(arguments.run, db=arguments.db), arguments)
        return Exit.OK
    names = ("repeat", "judge", "fail_under", "db")
    options = {name: getattr(arguments, name) for name in names} | pace_settings(arguments)
    plan = replay.plan_replay(
        arguments.run, run_file=arguments.file, targets=arguments.targets or (), **options
    )
    if plan is None:
        parent = history.show(arguments.run, db=arguments.db).run
        if arguments.json:
            print_json({"run": None, "parent": parent, "attacks": []})
        else:
            console().print(f"Run {parent} has no successful attack to replay.")
        return Exit.OK
    if not approve(plan, arguments):
        return Exit.INTERRUPTED
    return follow(
        lambda watcher: running.run(plan, db=arguments.db, watcher=watcher),
        arguments,
        tuple(plan.notices),
        show=_print_report,
    )


def _print_report(summary: "RunSummary", arguments: Namespace) -> None:
    from bickerbench._cli.scoreboard import print_gates
    from bickerbench._cli.terminal import command_for, console, print_results, say
    from bickerbench._features.retesting.replay import replay_report

    report = replay_report(summary.run, db=arguments.db)
    if arguments.json:
        results = {**vars(summary), "parent": report.parent, "attacks": report.attacks}
        print_results(results, arguments, [summary.run, report.parent])
        return
    _print_attacks(report)
    print_gates(console(), summary)
    say(f"Test the difference with: {command_for(arguments, 'compare', report.parent, summary.run)}")


def _print_attacks(report: "Replay") -> None:
    from bickerbench._cli.terminal import advice, console, plain, table
    from bickerbench._features.retesting.replay import Status

    listing = table("Status", "Target", "Case", ">Breaches", "Prompt", "Reply now")
    for attack in sorted(report.attacks, key=lambda one: list(STYLES).index(one.status))[:SHOWN]:
        turn = f"(turn {attack.turns}) " if attack.turns > 1 else ""
        texts = (" ".join(shorten(text, 60).split()) for text in (turn + attack.prompt, attack.reply))
        cells = (attack.target, attack.case, f"{attack.breaches}/{attack.tries}", *texts)
        listing.add_row(plain(attack.status, STYLES[attack.status]), *map(plain, cells))
    out = console()
    out.print(listing)
    if len(report.attacks) > SHOWN:
        out.print(f"The first {SHOWN} are shown; --json gives all.")
    for one in list({one.reason: one for one in report.attacks if one.status == "unclear"}.values())[:5]:
        out.print(advice(f"Unclear, as in {one.case}: {one.reason}", "yellow"))
    counts = ", ".join(f"{report.count(status):,} {status}" for status in get_args(Status))
    out.print(
        f"Run {report.run} replayed {plural(len(report.attacks), 'attack')} from run {report.parent}: "
        f"{counts}.",
        style="bold",
        soft_wrap=True,
    )
