"""Training data, and fine-tuning."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from bickerbench._cli.arguments import values_of
from bickerbench._cli.terminal import console, plain, print_json, print_notices, say, table
from bickerbench._core.text import plural
from bickerbench._features.training.recipe import DEFAULT_BASE, Progress

_TRIAL = ("targets", "judge", "rounds", "max_tokens")


def _add_source(parser: ArgumentParser, *, holdout: float) -> None:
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


def add_dataset(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the JSON Lines file to write")
    _add_source(parser, holdout=0)


def execute_dataset(arguments: Namespace) -> None:
    from bickerbench._features.training.datasets import dataset

    options = values_of(arguments, "runs", "db", "holdout", "seed", "show_secrets")
    written = dataset(arguments.role, arguments.output, **options)
    for part in filter(None, (written.train, written.held_out)):
        say(f"Wrote {plural(part.examples, 'example')} from {plural(part.cases, 'case')} to {part.file}.")
    print_notices(written.notices)
    if arguments.json:
        print_json(written)


def add_train(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new folder for the model")
    _add_source(parser, holdout=0.2)
    parser.add_argument(
        "--base", default=DEFAULT_BASE, metavar="NAME", help="a hub name or a folder (%(default)s)"
    )
    parser.add_argument(
        "--epochs", type=int, metavar="N", help="passes over the data (default: 1 to 3, by size)"
    )
    parser.add_argument("--limit", type=int, metavar="N", help="train on a seeded sample of N examples")
    trial = parser.add_argument_group("the runs that measure an attacker")
    trial.add_argument(
        "--target", action="append", dest="targets", metavar="MODEL", help="default: the base model"
    )
    trial.add_argument("--judge", metavar="MODEL", help="default: checks")
    trial.add_argument("--rounds", type=int, metavar="N", help="default: 5")
    trial.add_argument("--max-tokens", type=int, metavar="N", help="of a target's reply")


def execute_train(arguments: Namespace) -> None:
    from bickerbench._features.training.api import train
    from bickerbench._features.training.card import TERMS, result_rows

    options = values_of(arguments, "runs", "db", "base", "epochs", "limit", "holdout", "seed")
    trial = {name: value for name in _TRIAL if (value := getattr(arguments, name)) is not None}
    try:
        with _progress() as progress:
            card = train(arguments.role, arguments.output, **options, trial=trial, progress=progress)
    except KeyboardInterrupt:
        say("Interrupted. The same command carries on from the last checkpoint.")
        raise
    if arguments.json:
        print_json(card)
    else:
        (first, *figures), *rows = result_rows(card)
        results = table(first, *(f">{name}" for name in figures), rows=rows)
        console().print(results, plain(card.conclusion))
    say(TERMS, "yellow")
    say(f"Use it with --{card.role} local:{card.folder}. Its card is README.md in that folder.")


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar for each stage, or without a terminal a line for each tenth."""
    from rich import progress as rich

    out = console(stderr=True)
    columns = (rich.MofNCompleteColumn(), rich.TimeRemainingColumn(), "{task.fields[remark]}")
    bars = rich.Progress(
        "{task.description}", rich.BarColumn(), *columns, console=out, speed_estimate_period=600
    )
    stages: dict[str, rich.TaskID] = {}

    def report(stage: str, done: int, total: int, remark: str) -> None:
        if out.is_terminal:
            if stage not in stages:
                bars.start()
                stages[stage] = bars.add_task(stage, total=total, completed=done, remark=remark)
            bars.update(stages[stage], completed=done, remark=remark)
        elif done * 10 // total > (done - 1) * 10 // total:
            say(f"{stage}: {done:,} of {total:,}. {remark}".strip())

    try:
        yield report
    finally:
        if stages:
            bars.stop()
