"""`bickerbench copy`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="ids, or `last` (default: every run)")
    other = parser.add_mutually_exclusive_group(required=True).add_argument
    other("--from", dest="source", metavar="PATH_OR_URL", help="copy from there into your database")
    other("--to", dest="destination", metavar="PATH_OR_URL", help="copy from your database to there")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.copying import copy
    from bickerbench._cli.terminal import print_json, say
    from bickerbench._text import plural

    result = copy(
        arguments.runs or None, db=arguments.source or arguments.db, to=arguments.destination or arguments.db
    )
    if arguments.json:
        print_json(result)
    else:
        sets = f" and {plural(result.case_sets, 'saved set')} of cases" if result.case_sets else ""
        print(f"Copied {plural(len(result.copied), 'run')}{sets}.")
    if result.already_there:
        say(f"Already there, and left unchanged: {plural(len(result.already_there), 'run')}.")
    if result.running:
        say(f"Still running, and not copied: {', '.join(result.running)}. Copy again later.", "yellow")
    return Exit.INCOMPLETE if result.running else Exit.OK
