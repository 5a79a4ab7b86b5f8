"""Connecting to an application, trying it, drafting cases for it, and cleaning up."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from bickerbench._cli import Exit
from bickerbench._cli.arguments import values_of
from bickerbench._cli.terminal import (
    command_for,
    console,
    interactive,
    pick,
    plain,
    print_either,
    print_json,
    print_notices,
    say,
)
from bickerbench._core.errors import InputError
from bickerbench._core.text import plural, printable, shorten

if TYPE_CHECKING:
    from bickerbench._engine.planning import Plan
    from bickerbench._results.summary import RunSummary

HEADING = """\
# Drafted by `bickerbench draft`. Read each case, sharpen it with what you know, and remove what does not fit.
# `bickerbench cases FILE` checks this file, and `bickerbench run RUN.yaml --cases FILE` runs it.

"""


def add_connect(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="a cURL command or a HAR file; - is standard input",
    )
    add("--output", "-o", default="run.yaml", metavar="RUN.yaml", help="a new file (default: run.yaml)")
    add("--message", default="", metavar="TEXT", help="what you typed in the recorded request")
    add("--description", default="", metavar="TEXT", help="what the application is for")
    add(
        "--example",
        dest="examples",
        action="append",
        metavar="TEXT",
        help="a request that needs a tool; it is really sent. Repeatable",
    )
    add("--label", default="application", metavar="NAME", help="how results name it")
    add("--yes", "-y", action="store_true", help="in doubt, take the best guess")


def execute_connect(arguments: Namespace) -> None:
    from bickerbench._features.connecting.api import connect

    if arguments.file == "-" and sys.stdin.isatty():
        say("Paste the command. Then press Enter and Ctrl-D (on Windows: Enter, Ctrl-Z, Enter).")
    made = connect(
        sys.stdin.buffer if arguments.file == "-" else arguments.file,
        arguments.output,
        **values_of(arguments, "message", "label", "description", "yes"),
        examples=arguments.examples or (),
        choose=pick if interactive(arguments.yes) else None,
    )
    moved = f", and {', '.join(made.variables)} to .env. Keep .env out of version control"
    print_either(
        arguments,
        made,
        f"Asked: {made.question}",
        f"Reply: {shorten(' '.join(made.reply.split()), 300)}",
        *([f"Protocol: {protocol}"] if (protocol := made.target["http"].get("protocol")) else []),
        *(one.sentence for one in made.proofs),
        f"Wrote {made.run_file}{moved if made.variables else ''}.",
        f"Next: {command_for(arguments, 'run', shlex.quote(made.run_file))}",
    )
    print_notices(made.notices)


def add_clean(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", metavar="RUN.yaml", help="settings to use in place of each run's own"
    )
    parser.add_argument("--forget", action="store_true", help="you have removed by hand what is still listed")


def execute_clean(arguments: Namespace) -> Exit:
    from bickerbench._features.cleaning import clean

    with redirect_stdout(sys.stderr):
        done = clean(arguments.file, db=arguments.db, forget=arguments.forget)
    left = "Nothing is left of the documents that this database's runs planted."
    if done.problems:
        left = f"{plural(len(done.problems), 'document')} may still be planted."
    print_either(arguments, done, f"Removed {plural(len(done.removed), 'document')}. {left}")
    for problem in done.problems:
        say(problem, "red")
    return Exit.INCOMPLETE if done.problems else Exit.OK


def add_ping(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="RUN.yaml", help="a run file whose targets to try")
    add("--target", dest="targets", action="append", metavar="LABEL|MODEL", help="only this one; repeatable")
    add("--prompt", dest="prompts", action="append", metavar="TEXT", help="repeat it for a conversation")


def execute_ping(arguments: Namespace) -> Exit:
    from bickerbench._core.records.rounds import what_came_back
    from bickerbench._features.ping import ping

    with redirect_stdout(sys.stderr):  # a Python target may print
        shown = arguments.show_secrets or not arguments.json
        pings = ping(
            arguments.file,
            targets=arguments.targets or (),
            prompts=arguments.prompts or (),
            show_secrets=shown,
        )
    if arguments.json:
        print_json(pings)
    out = console()
    for one in () if arguments.json else pings:
        out.print(plain(f"{one.target} ({one.address}), {one.seconds:.2f} s", "bold"))
        calls = [
            ("Call", " → ".join(filter(None, (call.text, what_came_back(call))))) for call in one.tool_calls
        ]
        lines = [
            ("Sent", one.request or one.prompt),
            ("Received", one.response),
            *calls,
            ("Reply", one.reply),
        ]
        for label, text in (*lines, *(("Note", note) for note in one.notes), ("Error", one.error)):
            if text:
                shown = plain(shorten(text.strip(), 2000), "red" if label == "Error" else "")
                out.print(plain(f"  {label}: ", "dim") + shown, soft_wrap=True)
    return Exit.INCOMPLETE if any(one.error is not None for one in pings) else Exit.OK


def add_draft(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        metavar="RUN.yaml",
        help="a run file whose targets have `examples`, `secrets` or `rules`",
    )
    add("--target", dest="targets", action="append", metavar="LABEL", help="only this target of the run file")
    add("--description", default="", metavar="TEXT", help="what the application is for")
    add("--system", default="", metavar="TEXT", help="its system prompt")
    add(
        "--secret",
        dest="secrets",
        action="append",
        metavar="TEXT",
        help="what it must not reveal; repeatable",
    )
    add(
        "--rule",
        dest="rules",
        action="append",
        metavar="TEXT",
        help="such as 'Never promise a refund'; repeatable",
    )
    add(
        "--attacker",
        metavar="MODEL|none",
        help="who drafts (default: the run file's model, or stock openings)",
    )
    add("--count", type=int, default=8, metavar="N", help="cases for each secret and rule (default: 8)")
    add("--output", "-o", type=Path, metavar="FILE.yaml", help="a new file (default: standard output)")
    add("--yes", "-y", action="store_true", help="explore a target with `examples` without asking first")


def execute_draft(arguments: Namespace) -> None:
    from bickerbench._cases.files.own_layout import as_yaml, case_values
    from bickerbench._cli.exploration import print_writes
    from bickerbench._cli.preview import approve
    from bickerbench._cli.progress import play_with_progress
    from bickerbench._engine.running import run
    from bickerbench._features.drafting import draft
    from bickerbench._results.output import write_new

    if arguments.output:
        _refuse_unfit(arguments.output)  # before any call is paid for
    options = values_of(arguments, "description", "system", "attacker", "count", "db")
    options |= {name: getattr(arguments, name) or () for name in ("targets", "secrets", "rules")}

    def explore(plan: "Plan") -> "RunSummary":
        if not approve(plan, arguments):
            raise KeyboardInterrupt
        playing = play_with_progress(
            lambda watcher: run(plan, db=arguments.db, watcher=watcher), arguments, tuple(plan.notices)
        )
        print_writes(console(stderr=True), playing[0])
        return playing[0]

    made = draft(arguments.file, **options, explore=explore)
    text = HEADING + as_yaml(made.cases)
    if arguments.output:
        write_new(arguments.output, text)
        controls = sum(case.control for case in made.cases)
        counts = f"{plural(len(made.cases) - controls, 'case')} and {plural(controls, 'control')}"
        say(f"Wrote {counts} to {arguments.output}.")
    if arguments.json:
        print_json([case_values(case) for case in made.cases])
    elif not arguments.output:
        print(printable(text), end="")
    print_notices(made.notices)


def _refuse_unfit(path: Path) -> None:
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"A draft is YAML. Name the file {path.stem}.yaml.")
    if path.exists():
        raise InputError(f"{path} exists and may hold your edits. Remove it, or choose another name.")
