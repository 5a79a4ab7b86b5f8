"""`bickerbench stop`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.results import show
    from bickerbench._api.running import stop
    from bickerbench._cli.terminal import print_json, say

    summary = show(arguments.run, db=arguments.db)
    if running := summary.status == "running":
        stop(summary.run, db=arguments.db)
        say(f"Run {summary.run} stops once its calls in flight are stored.")
    else:
        say(f"Run {summary.run} is {summary.status}, so there is nothing to stop.")
    if arguments.json:
        print_json({"run": summary.run, "stopping": running})
    return Exit.OK
