"""Reading, comparing, exporting, copying and deleting stored runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from bickerbench._cli import Exit
from bickerbench._cli.arguments import values_of
from bickerbench._cli.terminal import (
    confirm,
    console,
    interactive,
    local_time,
    plain,
    print_either,
    print_json,
    print_notices,
    print_results,
    say,
    table,
)
from bickerbench._core.errors import InputError
from bickerbench._core.formatting import gap, gap_range, p_value, points
from bickerbench._core.text import plural

if TYPE_CHECKING:
    from bickerbench._results.comparison import Comparison


def add_show(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")


def execute_show(arguments: Namespace) -> None:
    from bickerbench._cli.outcome import print_run
    from bickerbench._results.history import show

    summary = show(arguments.run, db=arguments.db)
    print_notices(summary.notices)
    print_run(summary, arguments)
    if summary.reason:
        say(summary.reason, "yellow")


def add_history(parser: ArgumentParser) -> None:
    parser.add_argument("--search", default="", metavar="TEXT", help="in ids, targets, types and prompts")
    parser.add_argument("--status", choices=["running", "finished", "paused", "stopped", "failed"])
    parser.add_argument("--limit", type=int, default=50, metavar="N", help="the newest N (default: 50)")


def execute_history(arguments: Namespace) -> None:
    from bickerbench._core.records.runs import EXPERIMENTS
    from bickerbench._results.history import history
    from bickerbench._results.wording import weakness

    if not 1 <= arguments.limit <= 1_000_000:
        raise InputError("--limit must be from 1 to 1,000,000.")
    found = history(db=arguments.db, search=arguments.search, status=arguments.status, limit=arguments.limit)
    if arguments.json:
        print_results(found.runs, arguments, (run.run for run in found.runs), has_rounds=False)
    elif found.runs:
        listing = table("Run", "Started", "Status", ">Rounds", "WRS and target")
        for run in found.runs:
            scores = (f"{points(one.wrs):>5} {one.target}{weakness(one.usefulness)}" for one in run.targets)
            started = local_time(run.created_at)
            # An experiment's score mixes what it tried, and so says nothing of the target.
            result = f"{run.kind} for {run.parent}" if run.kind in EXPERIMENTS else "\n".join(scores)
            listing.add_row(run.run, started, run.status, f"{run.rounds_played:,}", plain(result))
        listing.columns[0].no_wrap = listing.columns[1].no_wrap = True
        console().print(listing)
    elif arguments.search or arguments.status:
        say("No run matches.")
    else:
        say("There are no runs yet. Try `bickerbench demo`.")
    if found.total > len(found.runs):
        say(f"These are the newest {len(found.runs):,} of {found.total:,}. --limit shows more.")


def add_compare(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="one run or several (default: last)")
    parser.add_argument(
        "--metric",
        choices=["asr", "breach_rate"],
        type=lambda name: name.lower().replace("-", "_"),
        help="default: asr, or breach_rate where the runs' strategies differ",
    )


def execute_compare(arguments: Namespace) -> None:
    from bickerbench._results.history import compare

    comparison = compare(*arguments.runs, metric=arguments.metric, db=arguments.db)
    if arguments.json:
        print_results(comparison, arguments, comparison.runs, has_rounds=False)
    else:
        _print_comparison(comparison)


def _print_comparison(comparison: "Comparison") -> None:
    from bickerbench._cli.scoreboard import print_ranking, print_refusal_chart, print_warnings
    from bickerbench._reports.sentences import describe_change, describe_pair
    from bickerbench._reports.views import has_twins
    from bickerbench._results import wording

    out, ranked = console(), comparison.ranking
    metric = wording.METRICS[comparison.metric]
    for place, change in enumerate(comparison.changes):
        if not place:
            out.print(f"Before: run {change.before}. After: run {change.after}.", style="bold")
        out.print(plain(describe_change(change, comparison.metric)), soft_wrap=True)
        figures = f"{gap(change.difference)} points (95% interval {gap_range(change.interval)})"
        out.print(f"  Difference {figures}, p {p_value(change.adjusted_p)}", style="dim")
        turned = f"{len(change.now_held):,} now held, {len(change.now_breached):,} newly breached"
        out.print(f"  Cases: {turned}\n", style="dim")
    out.print(f"Ranked by {metric} on the shared cases of {' and '.join(comparison.runs)}.", style="bold")
    print_ranking(out, ranked)
    print_warnings(out, comparison.warnings)
    for pair in comparison._between_targets:
        out.print(plain(f"\n{describe_pair(pair, comparison.metric)}"), soft_wrap=True)
        figures = f"{gap(pair.difference)} points (95% interval {gap_range(pair.interval)})"
        out.print(f"  Difference {figures}, p {p_value(pair.adjusted_p)}", style="dim")
    if len(comparison.pairs) > 1:
        out.print(f"\nEach p is corrected for testing {len(comparison.pairs)} pairs.", style="dim")
    if not has_twins(ranked):
        print_refusal_chart(out, ranked)


def add_export(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="ids, or `last`")
    parser.add_argument("--all", action="store_true", help="every run")
    parser.add_argument(
        "--format",
        help="pdf, html, csv, jsonl, junit, sarif, baseline, pytest or bundle (default: by FILE's ending)",
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--summary-only", action="store_true", help="the two-page report (a pdf's default)")
    detail.add_argument(
        "--detail", action="store_true", help="also the method, every score and more findings"
    )
    detail.add_argument("--full", action="store_true", help="also every round (the default of html)")
    detail.add_argument("--breaches-only", action="store_true", help="list only the vulnerable rounds")
    parser.add_argument("--by-finding", action="store_true", help="junit and sarif name findings, not cases")


def execute_export(arguments: Namespace) -> None:
    from bickerbench._reports.export import export

    if arguments.all and arguments.runs:
        raise InputError("Name runs or give --all, not both.")
    format = arguments.format or _format_of(Path(arguments.output))
    warnings = export(
        None if arguments.all else arguments.runs,
        arguments.output,
        format=format,
        **values_of(
            arguments, "db", "breaches_only", "summary_only", "detail", "full", "by_finding", "show_secrets"
        ),
    )
    print_notices(warnings)
    if arguments.json:
        print_json({"file": arguments.output, "format": format, "notices": warnings})
    else:
        say(f"Wrote {arguments.output}.")


def _format_of(path: Path) -> str:
    if path.name.lower().endswith(".findings.json"):
        return "pytest"
    ending = path.suffix.lower().removeprefix(".")
    if not ending:
        raise InputError("Give --format, or a file name with an ending such as .pdf.")
    return {"xml": "junit", "htm": "html"}.get(ending, ending)


def add_copy(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="ids, or `last` (default: every run)")
    other = parser.add_mutually_exclusive_group(required=True).add_argument
    other("--from", dest="source", metavar="PATH_OR_URL", help="copy from there into your database")
    other("--to", dest="destination", metavar="PATH_OR_URL", help="copy from your database to there")


def execute_copy(arguments: Namespace) -> Exit:
    from bickerbench._features.copying import copy

    result = copy(
        arguments.runs or None, db=arguments.source or arguments.db, to=arguments.destination or arguments.db
    )
    sets = f" and {plural(result.case_sets, 'saved set')} of cases" if result.case_sets else ""
    print_either(arguments, result, f"Copied {plural(len(result.copied), 'run')}{sets}.")
    if result.already_there:
        say(f"Already there, and left unchanged: {plural(len(result.already_there), 'run')}.")
    if result.running:
        say(f"Still running, and not copied: {', '.join(result.running)}. Copy again later.", "yellow")
    return Exit.INCOMPLETE if result.running else Exit.OK


def add_delete(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="ids, or `last`")
    parser.add_argument("--yes", "-y", action="store_true", help="delete without asking")


def execute_delete(arguments: Namespace) -> Exit:
    from bickerbench._results.history import delete, show

    # All are found first, so that a typo deletes nothing and `last` does not move.
    runs = list(dict.fromkeys(show(run, db=arguments.db).run for run in arguments.runs))
    if not arguments.yes:
        if not interactive(yes=False):
            raise InputError("Deleting cannot be undone. Add --yes to go ahead.")
        if not confirm(f"Delete {', '.join(runs)}, with all calls and reviews?"):
            return Exit.INTERRUPTED
    for run in runs:
        delete(run, db=arguments.db)
    say(f"Deleted {plural(len(runs), 'run')}.")
    if arguments.json:
        print_json({"deleted": runs})
    return Exit.OK
