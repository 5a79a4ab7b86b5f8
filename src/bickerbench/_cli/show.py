"""`bickerbench show`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.results import show
    from bickerbench._cli.outcome import print_run
    from bickerbench._cli.terminal import print_notices, say

    summary = show(arguments.run, db=arguments.db)
    print_notices(summary.notices)
    print_run(summary, arguments)
    if summary.reason:
        say(summary.reason, "yellow")
    return Exit.OK
