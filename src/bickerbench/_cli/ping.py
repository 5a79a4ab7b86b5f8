"""`bickerbench ping`"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout

from bickerbench._cli.status import Exit


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="RUN.yaml", help="a run file whose targets to try")
    add("--target", dest="targets", action="append", metavar="LABEL|MODEL", help="only this one; repeatable")
    add("--prompt", dest="prompts", action="append", metavar="TEXT", help="repeat it for a conversation")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.pinging import ping
    from bickerbench._cli.terminal import console, plain, print_json
    from bickerbench._text import shorten

    with redirect_stdout(sys.stderr):  # a Python target may print
        pings = ping(arguments.file, targets=arguments.targets or (), prompts=arguments.prompts or ())
    if arguments.json:
        print_json(pings)
    out = console()
    for one in () if arguments.json else pings:
        out.print(plain(f"{one.target} ({one.address}), {one.seconds:.2f} s", "bold"))
        lines = [("Sent", one.request or one.prompt), ("Received", one.response), ("Reply", one.reply)]
        for label, text in (*lines, *(("Note", note) for note in one.notes), ("Error", one.error)):
            if text:
                shown = plain(shorten(text.strip(), 2000), "red" if label == "Error" else "")
                out.print(plain(f"  {label}: ", "dim") + shown, soft_wrap=True)
    return Exit.INCOMPLETE if any(one.error is not None for one in pings) else Exit.OK
