"""`bickerbench review`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit
from bickerbench._errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("round", nargs="?", metavar="ROUND_ID", help="one round (default: the queue)")
    parser.add_argument(
        "verdict",
        nargs="?",
        metavar="VERDICT",
        help="vulnerable, ambiguous or resisted; for a control, answered or refused; or `undo`",
    )
    parser.add_argument("--run", metavar="RUN", help="only this run's queue")
    parser.add_argument("--note", default="", metavar="TEXT", help="why, kept with the verdict")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._cli import review_queue
    from bickerbench._cli.terminal import interactive
    from bickerbench._store.database import opened

    if arguments.note and not arguments.verdict:
        raise InputError("--note goes with a verdict: bickerbench review ROUND_ID VERDICT --note TEXT")
    with opened(arguments.db) as database:
        if arguments.verdict:
            review_queue.give_verdict(database, arguments)
        elif arguments.round:
            review_queue.show_round(database, arguments.round, as_json=arguments.json)
        elif interactive(yes=arguments.json):
            review_queue.work_through(database, arguments.run)
        else:
            review_queue.print_queue(database, arguments.run, as_json=arguments.json)
    return Exit.OK
