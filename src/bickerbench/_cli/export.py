"""`bickerbench export`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="*", metavar="RUN", help="ids, or `last`")
    parser.add_argument("--all", action="store_true", help="every run")
    parser.add_argument("--format", required=True, help="csv, pdf, jsonl, html, junit or sarif")
    parser.add_argument("-o", "--output", required=True, metavar="FILE")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.exporting import export

    export(
        None if arguments.all else arguments.runs, arguments.output, format=arguments.format, db=arguments.db
    )
    return Exit.OK
