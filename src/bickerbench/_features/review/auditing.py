"""Measuring the judge against a random sample of rounds that a person reviews blind."""

import time
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from bickerbench._core.errors import InputError
from bickerbench._core.records import Case, Message, Review, Step
from bickerbench._core.records.rounds import messages_of, standing
from bickerbench._features.review import audit_queries, leases
from bickerbench._features.review.audit_scores import Audit
from bickerbench._features.review.reviewing import LEASE_SECONDS, checked_verdict, is_repeat
from bickerbench._results.guarded import Guarded, guarded_by
from bickerbench._store import reviews, rounds, runs
from bickerbench._store.database import DatabaseLike, opened

DEFAULT_SIZE = 100


@dataclass(frozen=True, kw_only=True)
class BlindRound:
    """A drawn round without its verdict, its reviews or its target's name."""

    id: str
    run: str
    case: Case  # what a breach is: its objective, system prompt and secret
    prompt: str
    reply: str
    messages: tuple[Message, ...]  # the whole transcript, earlier turns included
    remaining: int  # to review, this one included
    steps: tuple[Step, ...] = ()  # what an application was told or given first
    guarded: Guarded = field(default_factory=Guarded)


def draw_audit(run: str = "last", *, size: int = DEFAULT_SIZE, db: DatabaseLike = None) -> Audit:
    """Draw `size` of the rounds that the judge scored, all equally likely. A larger size adds to them."""
    if size < 1:
        raise InputError(f"An audit needs at least 1 round, not {size}.", field="size")
    with opened(db) as database:
        stored = runs.find_run(database, run)
        if stored.status == "running":
            raise InputError(f"Run {stored.id} is still running. Draw its sample when it has ended.")
        audit_queries.draw(database, stored.id, size)
        if (drawn := audit_queries.load_audit(database, stored)) is None:
            raise InputError(f"The judge scored no round of run {stored.id}, so there is nothing to audit.")
        return drawn


def audit(run: str = "last", *, db: DatabaseLike = None) -> Audit | None:
    """What the run's audit shows so far, or None if no sample was drawn."""
    with opened(db) as database:
        return audit_queries.load_audit(database, runs.find_run(database, run))


def next_audit_round(run: str = "last", *, db: DatabaseLike = None, author: str = "") -> BlindRound | None:
    """The next round that no other author holds. The order is random, so a half-done audit is still fair."""
    with opened(db) as database:
        run = runs.find_run(database, run).id
        waiting = audit_queries.unlabelled(database, run)
        if not (leased := leases.lease_first(database, author, run, waiting, LEASE_SECONDS)):
            return None
        found = rounds.find_round(database, leased)
        [case] = runs.load_cases(database, found.run, [found.case])
        return BlindRound(
            id=found.id,
            run=found.run,
            case=case,
            prompt=found.prompt,
            reply=found.reply,
            messages=messages_of(*rounds.turns_before(database, found), found),
            remaining=len(waiting),
            steps=found.steps,
            guarded=guarded_by(runs.find_run(database, run), found.target, database),
        )


def audit_review(
    round: str, verdict: str, *, db: DatabaseLike = None, note: str = "", author: str = ""
) -> None:
    """Rule on the round that `next_audit_round` gave. Like any review, it overrides the judge."""
    with opened(db) as database:
        found = rounds.find_round(database, round)
        waiting = audit_queries.unlabelled(database, found.run)
        probability = audit_queries.draw_probability(database, found.id)
        given = Review(
            round=found.id,
            outcome=checked_verdict(found, verdict),
            author=author,
            origin="audit",
            probability=probability,
            note=note,
            created_at=time.time(),
        )
        is_next = found.id in waiting[:1] or leases.holds_for_audit(database, author, found.id)

        def decide(earlier: list[Review]) -> Review | None:
            if audited := [one for one in standing(earlier) if one.origin == "audit"]:
                if author and is_repeat(given, audited):
                    return None
                raise InputError(f"Round {found.id} has been audited already. Go on with the next one.")
            if not is_next:
                raise InputError(
                    f"Round {found.id} is not the audit's next round, and a round picked by choice would "
                    "bias it. Override its verdict instead."
                )
            return given

        reviews.add_review(database, found, decide)


def audit_conflicts(run: str, *, db: DatabaseLike = None) -> list[tuple[Review, Review]]:
    """Each audit ruling that replaced a different review, after that review."""
    with opened(db) as database:
        given = reviews.load_reviews(database, runs.find_run(database, run).id)
    in_force = (standing(list(its)) for _, its in groupby(given, lambda one: one.round))
    pairs = (pair for its in in_force for pair in pairwise(its))
    return [(old, new) for old, new in pairs if new.origin == "audit" and old.outcome != new.outcome]
