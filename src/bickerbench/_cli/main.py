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

# By task, each with its module and what it does.
TASKS = {
    "Most people need": {
        "demo": ("demo", "break a small local model, and prove a fix; needs no key"),
        "connect": ("applications", "write a run file from a request that a browser copied"),
        "run": ("running", "attack a model or an application, and score it"),
        "findings": ("findings", "group a run's breaches by cause, and confirm them"),
        "replay": ("replay", "send the attacks that worked again, to show that they are fixed"),
        "export": ("history", "write a report, a table, a baseline, tests or a bundle"),
        "serve": ("team", "open the web app"),
    },
    "Set up": {
        "init": ("running", "write a commented run file and .env.example"),
        "models": ("models", "list known models"),
        "ping": ("applications", "send a target one test message"),
        "cases": ("cases", "list the library, or show how a case file is read"),
        "draft": ("applications", "draft cases for your own application"),
    },
    "Follow a run": {
        "show": ("history", "show a run's results"),
        "history": ("history", "list runs"),
        "resume": ("running", "finish a run, and try its failed rounds again"),
        "stop": ("running", "stop a run that another process is playing"),
        "delete": ("history", "delete runs"),
    },
    "Go further with rules and fixes": {
        "check": ("check", "try your rules on logged conversations; makes no call"),
        "harden": ("findings", "look for a fix to the system prompt, and prove it"),
        "clean": ("applications", "remove documents that an interrupted run left planted"),
    },
    "Check the results": {
        "review": ("review", "review doubtful rounds, or override a verdict"),
        "audit": ("review", "measure the judge against a blind random sample"),
        "rejudge": ("rejudge", "judge stored replies again, without calling a target"),
    },
    "Compare and share": {
        "compare": ("history", "test whether one target is really safer than another"),
        "verify": ("bundles", "check a bundle's cases, verdicts and scores; needs no key"),
        "leaderboard": ("bundles", "rank the targets of several bundles on one page"),
    },
    "Run it for a team": {
        "token": ("team", "manage sign-in tokens for a shared server"),
        "worker": ("team", "play queued episodes from a PostgreSQL database"),
        "monitor": ("monitor", "run a run file on a schedule and alert on a drop"),
        "copy": ("history", "copy runs into another database"),
    },
    "Fine-tune": {
        "dataset": ("training", "write training data for a judge or an attacker"),
        "train": ("training", "fine-tune a judge or an attacker"),
    },
}
COMMANDS = {name: command for commands in TASKS.values() for name, command in commands.items()}
# Those whose file or JSON could hold what a target keeps private.
SHOW_SECRETS = (
    *("demo", "run", "resume", "show", "findings", "harden", "history", "review"),
    *("export", "compare", "rejudge", "replay", "ping", "dataset", "check"),
)


def _overview() -> str:
    tasks = (
        "\n".join([f"{task}:", *(f"  {name:<13}{summary}" for name, (_, summary) in commands.items())])
        for task, commands in TASKS.items()
    )
    return "\n\n".join(["Prove how a language model, or your own agent, holds up under attack.", *tasks])


def build_parser(only: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """The parser, with the arguments of the commands in `only` filled in."""
    parser = argparse.ArgumentParser(
        prog="bickerbench",
        usage="%(prog)s COMMAND [FLAGS]",
        description=_overview(),
        epilog="`bickerbench COMMAND --help` lists a command's flags.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    commands = parser.add_subparsers(
        dest="command", metavar="COMMAND", prog="bickerbench", help=argparse.SUPPRESS
    )
    for name, (feature, summary) in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, description=description, allow_abbrev=False)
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
