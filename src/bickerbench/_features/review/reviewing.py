"""People's verdicts on rounds."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace

from bickerbench._core.errors import ConflictError, InputError
from bickerbench._core.records import AWAITING_REVIEW, WEIGHTS, Outcome, Review, Round
from bickerbench._core.records.rounds import standing
from bickerbench._features.review import leases
from bickerbench._store import reviews, rounds, runs
from bickerbench._store.database import DatabaseLike, opened

LEASE_SECONDS = 600
UNDONE_IN_A_ROW = 100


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


class ReviewConflictError(ConflictError):
    def __init__(self, reviews: Sequence[Review]) -> None:
        if in_force := standing(list(reviews)):
            last = in_force[-1]
            said = f"{last.author or 'Somebody'} ruled this round {last.outcome} meanwhile."
            said += f" Their note: {last.note}" if last.note else ""
        else:
            said = "A review of this round was undone meanwhile."
        super().__init__(said)
        self.seen = len(reviews)  # with which to try again


def review(
    round: str,
    verdict: str,
    *,
    db: DatabaseLike = None,
    note: str = "",
    author: str = "",
    seen: int | None = None,
) -> Round:
    """Override the judge's verdict, which stays on record. Returns the round as it now stands.

    `seen` is how many reviews, undone ones included, the round had when the reviewer read it. Given that, a
    verdict that would replace one that they never saw is refused.
    """
    with opened(db) as database:
        found = rounds.find_round(database, round)
        outcome = checked_verdict(found, verdict)

        def decide(earlier: list[Review]) -> Review | None:
            queued = not standing(earlier) and found.judge_outcome in AWAITING_REVIEW
            given = Review(
                round=found.id,
                outcome=outcome,
                author=author,
                origin="queue" if queued else "override",
                note=note,
                created_at=time.time(),
            )
            if seen is None or standing(earlier) == standing(earlier[:seen]):
                return given
            if is_repeat(given, earlier[seen:]):
                return None
            raise ReviewConflictError(earlier)

        reviews.add_review(database, found, decide)
        return rounds.find_round(database, found.id)


def is_repeat(given: Review, since: Sequence[Review]) -> bool:
    """Whether this very request has been stored already, and only its answer was lost."""
    return [replace(one, created_at=0, origin=given.origin) for one in since] == [
        replace(given, created_at=0)
    ]


def undo_review(round: str, *, db: DatabaseLike = None, author: str = "", seen: int | None = None) -> Round:
    """Take back the author's last review of the round, or with no author anyone's. It stays on record."""
    with opened(db) as database:
        found = rounds.find_round(database, round)

        def decide(earlier: list[Review]) -> Review | None:
            since = earlier[len(earlier) if seen is None else seen :]
            if any(one.undoes and one.author == author for one in since):
                return None  # a second press
            if since and not author:
                raise ReviewConflictError(earlier)
            undoing = Review(
                round=found.id,
                outcome=None,
                author=author,
                origin="own" if author else "override",
                undoes=True,
                created_at=time.time(),
            )
            if (left := standing([*earlier, undoing])) == standing(earlier):
                raise InputError(f"Round {found.id} has no review{f' by {author}' if left else ''} to undo.")
            return replace(undoing, outcome=left[-1].outcome if left else None)

        reviews.add_review(database, found, decide)
        leases.let_go(database, author)  # so that the undone round is the next one again
        return rounds.find_round(database, found.id)


def last_own_review(
    author: str, run: str | None, *, blind: bool, db: DatabaseLike = None
) -> tuple[Review, int] | None:
    """The one that Undo would take back, and how many reviews its round has."""
    with opened(db) as database:
        for its in reviews.latest_reviewed(database, author, run, limit=UNDONE_IN_A_ROW):
            own = [one for one in standing(its) if one.author == author or not author]
            if own and own[-1].author == author and (own[-1].origin == "audit") == blind:
                return own[-1], len(its)
    return None


def lease_round(
    reviewer: str, run: str | None = None, *, db: DatabaseLike = None, skip: Collection[str] = ()
) -> Round | None:
    """The reviewer's next waiting round. Nobody else is handed it until they move on or go quiet."""
    with opened(db) as database:
        run = run and runs.find_run(database, run).id
        return leases.lease_round(database, reviewer, run, skip, LEASE_SECONDS)
