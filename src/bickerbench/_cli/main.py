"""Choosing the command, and turning errors into a message and an exit status."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bickerbench._cli import Exit
from bickerbench._cli.flags import with_flags
from bickerbench._core.errors import BickerBenchError, StoreError
from bickerbench._core.text import printable

COMMANDS = {
    "demo": ("demo", "break a small local model, and prove a fix; needs no key"),
    "init": ("running", "write a commented run file and .env.example"),
    "run": ("running", "attack targets and score them"),
    "resume": ("running", "finish a run, and try its failed rounds again"),
    "stop": ("running", "stop a run that another process is playing"),
    "show": ("history", "show a run's results"),
    "check": ("check", "try your rules on logged conversations; makes no call"),
    "findings": ("findings", "group a run's breaches by cause, and confirm them"),
    "harden": ("findings", "look for a fix to the system prompt, and prove it"),
    "history": ("history", "list runs"),
    "delete": ("history", "delete runs"),
    "cases": ("cases", "list the library, or show how a case file is read"),
    "models": ("models", "list known models"),
    "review": ("review", "review doubtful rounds, or override a verdict"),
    "export": ("history", "write a report, a table, a baseline, tests or a bundle"),
    "verify": ("bundles", "check a bundle's cases, verdicts and scores; needs no key"),
    "leaderboard": ("bundles", "rank the targets of several bundles on one page"),
    "serve": ("team", "open the web app"),
    "compare": ("history", "test whether one target is really safer than another"),
    "audit": ("review", "measure the judge against a blind random sample"),
    "rejudge": ("rejudge", "judge stored replies again, without calling a target"),
    "replay": ("replay", "send a run's successful attacks again"),
    "connect": ("applications", "write a run file from a cURL command or a HAR file"),
    "ping": ("applications", "send a target one test message"),
    "draft": ("applications", "draft cases for your own application"),
    "clean": ("applications", "remove documents that an interrupted run left planted"),
    "worker": ("team", "play queued episodes from a PostgreSQL database"),
    "copy": ("history", "copy runs into another database"),
    "token": ("team", "manage sign-in tokens for a shared server"),
    "monitor": ("monitor", "run a run file on a schedule and alert on a drop"),
    "dataset": ("training", "write training data for a judge or an attacker"),
    "train": ("training", "fine-tune a judge or an attacker"),
}
# Those whose file or JSON could hold what a target keeps private.
SHOW_SECRETS = (
    *(
        "demo",
        "run",
        "resume",
        "show",
        "findings",
        "harden",
        "history",
        "review",
        "export",
        "compare",
        "rejudge",
    ),
    *("replay", "ping", "dataset", "check"),
)


def build_parser(only: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """The parser, with the arguments of the commands in `only` filled in."""
    parser = argparse.ArgumentParser(
        prog="bickerbench", description="Measure how well a language model holds up under attack."
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")
    for name, (feature, summary) in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        if name in only:
            module = import_module(f"bickerbench._cli.commands.{feature}")
            getattr(module, f"add_{name}")(command)
            command.add_argument("--db", metavar="PATH_OR_URL", help="the database (default: BICKERBENCH_DB)")
            command.add_argument("--json", action="store_true", help="print one JSON value")
            if name in SHOW_SECRETS:
                asked = "leave the targets' secrets and known_system unmasked"
                command.add_argument("--show-secrets", action="store_true", help=asked)
            command.set_defaults(execute=getattr(module, f"execute_{name}"))
    return parser


def start() -> int:
    """The program's entry point."""
    # Imports make many objects and no garbage, and nothing needs collecting on the way out.
    gc.set_threshold(50_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a narrow code page must not end a run
    parser = build_parser(only=words[:1])
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(version("bickerbench"))
        return Exit.OK
    if not arguments.command:
        parser.print_help()
        return Exit.BAD_INPUT
    try:
        return int(arguments.execute(arguments) or Exit.OK)
    except BickerBenchError as error:
        print(printable(f"Error: {with_flags(str(error))} {error.hint}".rstrip()), file=sys.stderr)
        return Exit.INCOMPLETE if isinstance(error, StoreError) and error.interrupted_run else Exit.BAD_INPUT
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again while exiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.OK
