"""`bickerbench audit`"""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from bickerbench._cli.status import Exit

if TYPE_CHECKING:
    from bickerbench._store.database import Database


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", default="last", metavar="RUN", help="an id, or `last` (the default)"
    )
    parser.add_argument(
        "--size", type=int, metavar="N", help="rounds to draw (default: 100); a larger N adds to the sample"
    )


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api import auditing
    from bickerbench._cli.scoreboard import print_audit
    from bickerbench._cli.terminal import console, interactive, print_json, say
    from bickerbench._store.database import opened

    with opened(arguments.db) as database:
        audit = auditing.audit(arguments.run, db=database)
        if audit is None or arguments.size is not None:
            size = auditing.DEFAULT_SIZE if arguments.size is None else arguments.size
            audit = auditing.draw_audit(arguments.run, size=size, db=database)
        if audit.reviewed < audit.drawn and interactive(yes=arguments.json):
            _review_blind(database, audit.run)
            audit = auditing.audit(audit.run, db=database) or audit
    if arguments.json:
        print_json(audit)
    else:
        print_audit(console(), audit)
    if audit.reviewed < audit.drawn:
        say("Review the rest with this command in a terminal, or in the web app.")
    return Exit.OK


def _review_blind(database: "Database", run: str) -> None:
    """One key a round. There is no skipping, since the rounds that get skipped are the hard ones."""
    from bickerbench._api.auditing import audit_review, next_audit_round
    from bickerbench._api.reviewing import undo_review
    from bickerbench._cli.reviewer import ask_note, choose, print_exchange, reviewer_name, verdict_keys
    from bickerbench._cli.terminal import console
    from bickerbench._records import WEIGHTS

    out, author = console(stderr=True), reviewer_name()
    given: list[str] = []
    while round := next_audit_round(run, db=database, author=author):
        out.rule(f"Blind audit ({round.remaining:,} to go)", align="left")
        print_exchange(out, round.case, round.messages)
        keys = {**verdict_keys(list(WEIGHTS)), "n": "note", **({"u": "undo"} if given else {}), "q": "quit"}
        note = ""
        while (choice := choose(out, keys)) == "note":
            note = ask_note(out)
        if choice == "quit":
            return
        if choice == "undo":
            undo_review(given.pop(), db=database, author=author)
        else:
            audit_review(round.id, choice, db=database, note=note, author=author)
            given.append(round.id)
