"""`bickerbench dataset`"""

from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit


def add_source_arguments(parser: ArgumentParser, *, holdout: float) -> None:
    parser.add_argument(
        "role", choices=("judge", "attacker"), help="a judge learns reviews; an attacker, breaches"
    )
    parser.add_argument(
        "--run", action="append", dest="runs", metavar="RUN", help="repeatable (default: all runs)"
    )
    parser.add_argument(
        "--holdout", type=float, default=holdout, metavar="SHARE", help=f"of the cases (default: {holdout:g})"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="decides which cases are held out")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the JSON Lines file to write")
    add_source_arguments(parser, holdout=0)


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.datasets import dataset
    from bickerbench._cli.terminal import print_json, print_notices, say
    from bickerbench._text import plural

    written = dataset(
        arguments.role,
        arguments.output,
        runs=arguments.runs,
        db=arguments.db,
        holdout=arguments.holdout,
        seed=arguments.seed,
    )
    for part in filter(None, (written.train, written.held_out)):
        say(f"Wrote {plural(part.examples, 'example')} from {plural(part.cases, 'case')} to {part.file}.")
    print_notices(written.notices)
    if arguments.json:
        print_json(written)
    return Exit.OK
