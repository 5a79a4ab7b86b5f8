"""`bickerbench delete`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="ids, or `last`")
    parser.add_argument("--yes", "-y", action="store_true", help="delete without asking")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.results import delete, show
    from bickerbench._cli.terminal import confirm, interactive, print_json, say
    from bickerbench._errors import InputError
    from bickerbench._text import plural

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
