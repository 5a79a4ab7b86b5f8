"""Checking bundles, and ranking them."""

from argparse import ArgumentParser, Namespace

from bickerbench._cli import Exit
from bickerbench._cli.terminal import console, plain, print_json, say

SHOWN = 20  # problems


def add_verify(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a bundle, from `export --format bundle`")


def execute_verify(arguments: Namespace) -> Exit:
    from bickerbench._cli.scoreboard import print_ranking, print_warnings
    from bickerbench._features.bundles.verifying import verify
    from bickerbench._reports.sentences import how_much_was_tested

    found, out = verify(arguments.file), console()
    if arguments.json:
        print_json(found)
    elif summary := found.summary:
        checked = f"{summary.rounds_played - len(found.unchecked):,} of " * bool(found.unchecked)
        verdicts = f"{checked}its {summary.rounds_played:,} verdicts"
        confirmed = f"Verified run {summary.run}: {verdicts} and its scores hold."
        out.print(plain(confirmed, "bold green"), soft_wrap=True)
        out.print(plain(how_much_was_tested(summary)), soft_wrap=True)
        print_ranking(out, summary.ranking)
        print_warnings(out, (*summary.warnings, *found.caveats))
    else:
        out.print(plain(f"{arguments.file} FAILED verification.", "bold red"), soft_wrap=True)
        more = [f"And {len(found.problems) - SHOWN:,} more; --json lists all."] * (
            len(found.problems) > SHOWN
        )
        out.print(plain("\n".join([*found.problems[:SHOWN], *more])), soft_wrap=True)
    return Exit.OK if found.ok else Exit.GATE_FAILED


def add_leaderboard(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="bundles of runs with the same settings and seed"
    )
    parser.add_argument("-o", "--output", required=True, metavar="PAGE", help="the HTML file to write")


def execute_leaderboard(arguments: Namespace) -> None:
    from bickerbench._cli.scoreboard import print_ranking
    from bickerbench._reports.leaderboard import leaderboard

    ranking = leaderboard(arguments.files, arguments.output)
    if arguments.json:
        print_json({"file": arguments.output, "ranking": ranking})
    else:
        print_ranking(console(), ranking)
        say(f"Wrote {arguments.output}.")
