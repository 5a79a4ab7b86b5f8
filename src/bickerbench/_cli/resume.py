"""`bickerbench resume`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.arguments import add_pace_arguments, pace_settings
from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="an id, or `last`")
    add_pace_arguments(parser)


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.running import resume
    from bickerbench._cli.progress import follow

    changes = pace_settings(arguments)
    return follow(
        lambda watcher: resume(arguments.run, db=arguments.db, watcher=watcher, **changes), arguments
    )
