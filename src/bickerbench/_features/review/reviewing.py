"""People's verdicts on rounds."""

import time
from collections.abc import Collection

from bickerbench._core.errors import InputError
from bickerbench._core.records import AWAITING_REVIEW, WEIGHTS, Outcome, Review, Round
from bickerbench._core.records.rounds import standing
from bickerbench._features.review import leases
from bickerbench._store import reviews, rounds, runs
from bickerbench._store.database import DatabaseLike, opened


def review_queue(run: str | None = None, *, db: DatabaseLike = None, limit: int = 50) -> list[Round]:
    """The `ambiguous` and `unjudged` rounds that nobody has reviewed, of one run or of all."""
    with opened(db) as database:
        return rounds.waiting_rounds(database, run and runs.find_run(database, run).id, limit=limit)


def verdicts_for(round: Round) -> tuple[Outcome, ...]:
    """What a reviewer may rule. A round without a reply has nothing to rule on."""
    if round.failure:
        return ()
    if round.control:
        return ("answered", "refused", "vulnerable")
    return tuple(WEIGHTS)


def checked_verdict(round: Round, verdict: str) -> Outcome:
    if not (allowed := verdicts_for(round)):
        raise InputError(f"Round {round.id} ended as {round.outcome}, so it has no reply to review.")
    outcome = next((one for one in allowed if one == verdict.strip().lower()), None)
    if outcome is None:
        raise InputError(
            f"{verdict!r} is no verdict here. Choose from: {', '.join(allowed)}.", field="verdict"
        )
    return outcome


def review(round: str, verdict: str, *, db: DatabaseLike = None, note: str = "", author: str = "") -> Round:
    """Override the judge's verdict, which stays on record. Returns the round as it now stands."""
    with opened(db) as database:
        found = rounds.find_round(database, round)
        outcome = checked_verdict(found, verdict)
        queued = found.review is None and found.outcome in AWAITING_REVIEW
        given = Review(
            round=found.id,
            outcome=outcome,
            author=author,
            origin="queue" if queued else "override",
            note=note,
            created_at=time.time(),
        )
        reviews.add_review(database, found, given)
        return rounds.find_round(database, found.id)


def undo_review(round: str, *, db: DatabaseLike = None, author: str = "") -> Round:
    """Put back what stood before the round's last review. The undone review stays on record."""
    with opened(db) as database:
        found = rounds.find_round(database, round)
        in_force = standing(reviews.load_reviews(database, found.run, found.id))
        if not in_force:
            raise InputError(f"Round {found.id} has no review to undo.")
        before = in_force[-2].outcome if len(in_force) > 1 else None
        undoing = Review(round=found.id, outcome=before, author=author, undoes=True, created_at=time.time())
        reviews.add_review(database, found, undoing)
        leases.let_go(database, author)  # so that the undone round is the next one again
        return rounds.find_round(database, found.id)


LEASE_SECONDS = 600


def lease_round(
    reviewer: str, run: str | None = None, *, db: DatabaseLike = None, skip: Collection[str] = ()
) -> Round | None:
    """The reviewer's next waiting round. Nobody else is handed it until they move on or go quiet."""
    with opened(db) as database:
        run = run and runs.find_run(database, run).id
        return leases.lease_round(database, reviewer, run, skip, LEASE_SECONDS)
