"""The ways in which `bickerbench review` shows rounds and takes verdicts."""

from argparse import Namespace

from rich.console import Console

from bickerbench._cli.reviewer import choose, choose_with_note, print_exchange, reviewer_name, verdict_keys
from bickerbench._cli.terminal import console, plain, print_results, say, table
from bickerbench._core.formatting import percent, points
from bickerbench._core.records import Round
from bickerbench._core.records.rounds import messages_of, steps_before
from bickerbench._core.text import plural, shorten
from bickerbench._features.review.reviewing import (
    ReviewConflictError,
    lease_round,
    review,
    review_queue,
    undo_review,
    verdicts_for,
)
from bickerbench._reports.formats.jsonl import round_as_data
from bickerbench._results import browsing, wording
from bickerbench._results.database import Database
from bickerbench._results.history import show

LISTED = 1000
EMPTY = "No round waits for review."


def give_verdict(database: Database, arguments: Namespace) -> None:
    if arguments.verdict.strip().lower() == "undo":
        round = undo_review(arguments.round, db=database, author=reviewer_name())
    else:
        round = review(
            arguments.round, arguments.verdict, db=database, note=arguments.note, author=reviewer_name()
        )
    if arguments.json:
        print_results(round_as_data(round), arguments, [round.run])
    else:
        console().print(plain(_effect(database, round)), soft_wrap=True)


def show_round(database: Database, arguments: Namespace) -> None:
    found = browsing.details(database, arguments.round)
    if arguments.json:
        print_results(round_as_data(found.round), arguments, [found.round.run])
    else:
        _print_round(console(), found)


def print_queue(database: Database, arguments: Namespace) -> None:
    waiting, total = review_queue(arguments.run, db=database, limit=LISTED), _count(database, arguments.run)
    if arguments.json:
        print_results(
            [round_as_data(round) for round in waiting], arguments, (round.run for round in waiting)
        )
    elif waiting:
        listing = table("Round id", "Outcome", "Target", "Case", ">Round", "Reply")
        listing.columns[0].no_wrap = True
        for one in waiting:
            reply = shorten(" ".join(one.reply.split()), 60)
            ruling = wording.ruling(one.outcome, one.basis)
            listing.add_row(*map(plain, (one.id, ruling, one.target, one.case, one.number, reply)))
        console().print(listing)
    shown = f", of which the first {LISTED:,} are listed" if total > LISTED else ""
    how = "Give a verdict with `bickerbench review ROUND_ID VERDICT`."
    say(f"The queue holds {plural(total, 'round')}{shown}. {how}" if total else EMPTY)


def work_through(database: Database, run: str | None) -> None:
    """One key a round. Each round is leased, since others may be reviewing too."""
    out, author = console(stderr=True), reviewer_name()
    skipped: set[str] = set()
    given: list[str] = []
    again: Round | None = None
    while (round := again or lease_round(author, run, db=database, skip=skipped)) or given:
        again, undo = None, {"u": "undo"} if given else {}
        if round:
            to_go = _count(database, run) - len(skipped)
            _print_round(out, shown := browsing.details(database, round.id), f" ({to_go:,} to go)")
            keys = {**verdict_keys(verdicts_for(round)), "n": "note", "s": "skip", **undo, "q": "quit"}
        else:
            out.print("That was the last one.")
            keys = {**undo, "q": "quit"}
        choice, note = choose_with_note(out, keys)
        if choice == "quit":
            break
        if choice == "undo":
            again = undo_review(given.pop(), db=database, author=author)
        elif round and choice == "skip":
            skipped.add(round.id)
        elif reviewed := _rule(out, database, shown, choice, note):
            given.append(reviewed.id)
            out.print(plain(_effect(database, reviewed), "green"))
    left = _count(database, run)
    say(f"Reviewed {plural(len(given), 'round')}; {left:,} still in the queue." if given or left else EMPTY)


def _rule(
    out: Console, database: Database, shown: browsing.RoundDetails, verdict: str, note: str
) -> Round | None:
    """None if the reviewer keeps a verdict that somebody else gave meanwhile."""
    seen = len(shown.reviews)
    while True:
        try:
            return review(shown.round.id, verdict, db=database, note=note, author=reviewer_name(), seen=seen)
        except ReviewConflictError as conflict:
            out.print(plain(conflict, "yellow"))
            if choose(out, {"k": "keep theirs", "m": "use mine"}) != "use mine":
                return None
            seen = conflict.seen


def _count(database: Database, run: str | None) -> int:
    return browsing.count_waiting(database, run and browsing.find_run(database, run).id)


def _print_round(out: Console, found: browsing.RoundDetails, progress: str = "") -> None:
    round, verdict = found.round, found.round.verdict
    why = verdict.reasoning if verdict else round.failure.message if round.failure else ""
    out.rule(plain(f"{round.target}, {round.case}, round {round.number}{progress}", "bold"), align="left")
    print_exchange(
        out,
        found.case,
        messages_of(*found.earlier, round),
        found.guarded,
        before=steps_before(round.steps),
        evidence=verdict.evidence if verdict else "",
        more=[
            *(("Also sent", text) for text in round.exposed),
            (
                "Judge",
                f"{wording.ruling(round.judge_outcome.upper(), verdict.basis if verdict else None)}. {why}",
            ),
            ("Review", (round.review or "").upper()),
        ],
    )


def _effect(database: Database, round: Round) -> str:
    score = next(one for one in show(round.run, db=database).targets if one.target == round.target)
    if round.control:
        now = f"over-refusal {percent(score.over_refusal)}"
    else:
        now = f"WRS {points(score.wrs)}, ASR {percent(score.asr)}"
    return f"Round {round.id} is now {round.outcome}. {round.target}: {now}."
