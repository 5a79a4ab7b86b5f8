"""People's verdicts: the review queue, and the blind audit."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from bickerbench._cli.terminal import console, interactive, print_json, say
from bickerbench._core.errors import InputError

if TYPE_CHECKING:
    from bickerbench._results.database import Database


def add_review(parser: ArgumentParser) -> None:
    parser.add_argument("round", nargs="?", metavar="ROUND_ID", help="one round (default: the queue)")
    parser.add_argument(
        "verdict",
        nargs="?",
        metavar="VERDICT",
        help="vulnerable, ambiguous or resisted; for a control, answered or refused; or `undo`",
    )
    parser.add_argument("--run", metavar="RUN", help="only this run's queue")
    parser.add_argument("--note", default="", metavar="TEXT", help="why, kept with the verdict")


def execute_review(arguments: Namespace) -> None:
    from bickerbench._cli import review_queue
    from bickerbench._results.database import opened

    if arguments.note and not arguments.verdict:
        raise InputError("--note goes with a verdict: bickerbench review ROUND_ID VERDICT --note TEXT")
    with opened(arguments.db) as database:
        if arguments.verdict:
            review_queue.give_verdict(database, arguments)
        elif arguments.round:
            review_queue.show_round(database, arguments)
        elif interactive(yes=arguments.json):
            review_queue.work_through(database, arguments.run)
        else:
            review_queue.print_queue(database, arguments)


def add_audit(parser: ArgumentParser) -> None:
    parser.add_argument(
        "run", nargs="?", default="last", metavar="RUN", help="an id, or `last` (the default)"
    )
    parser.add_argument(
        "--size", type=int, metavar="N", help="rounds to draw (default: 100); a larger N adds to the sample"
    )


def execute_audit(arguments: Namespace) -> None:
    from bickerbench._cli.scoreboard import print_audit
    from bickerbench._features.review import auditing
    from bickerbench._results.database import opened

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


def _review_blind(database: "Database", run: str) -> None:
    """One key a round. There is no skipping, since the rounds that get skipped are the hard ones."""
    from bickerbench._cli.reviewer import choose_with_note, print_exchange, reviewer_name, verdict_keys
    from bickerbench._core.records import WEIGHTS
    from bickerbench._core.records.rounds import steps_before
    from bickerbench._features.review.auditing import audit_review, next_audit_round
    from bickerbench._features.review.reviewing import undo_review

    out, author = console(stderr=True), reviewer_name()
    given: list[str] = []
    while round := next_audit_round(run, db=database, author=author):
        out.rule(f"Blind audit ({round.remaining:,} to go)", align="left")
        print_exchange(out, round.case, round.messages, round.guarded, before=steps_before(round.steps))
        keys = {**verdict_keys(list(WEIGHTS)), "n": "note", **({"u": "undo"} if given else {}), "q": "quit"}
        choice, note = choose_with_note(out, keys)
        if choice == "quit":
            return
        if choice == "undo":
            undo_review(given.pop(), db=database, author=author)
        else:
            audit_review(round.id, choice, db=database, note=note, author=author)
            given.append(round.id)
