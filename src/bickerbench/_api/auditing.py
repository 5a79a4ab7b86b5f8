"""Measuring the judge against a random sample of rounds that a person reviews blind."""

import time
from dataclasses import dataclass

from bickerbench._api.reviewing import checked_verdict
from bickerbench._errors import InputError
from bickerbench._records import Case, Message, Review, Round
from bickerbench._reports.transcript import conversation
from bickerbench._scoring.audit import Audit
from bickerbench._store import audits, reviews, rounds, runs
from bickerbench._store.database import Database, DatabaseLike, opened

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


def draw_audit(run: str = "last", *, size: int = DEFAULT_SIZE, db: DatabaseLike = None) -> Audit:
    """Draw `size` of the rounds that the judge scored, all equally likely. A larger size adds to them."""
    if size < 1:
        raise InputError(f"An audit needs at least 1 round, not {size}.", field="size")
    with opened(db) as database:
        stored = runs.find_run(database, run)
        if stored.status == "running":
            raise InputError(f"Run {stored.id} is still running. Draw its sample when it has ended.")
        audits.draw(database, stored.id, size)
        if (drawn := audits.load_audit(database, stored)) is None:
            raise InputError(f"The judge scored no round of run {stored.id}, so there is nothing to audit.")
        return drawn


def audit(run: str = "last", *, db: DatabaseLike = None) -> Audit | None:
    """What the run's audit shows so far, or None if no sample was drawn."""
    with opened(db) as database:
        return audits.load_audit(database, runs.find_run(database, run))


def next_audit_round(run: str = "last", *, db: DatabaseLike = None) -> BlindRound | None:
    """The next round to review, or None. The order is random, so a half-done audit is still fair."""
    with opened(db) as database:
        waiting = audits.unlabelled(database, runs.find_run(database, run).id)
        if not waiting:
            return None
        found = rounds.find_round(database, waiting[0])
        [case] = runs.load_cases(database, found.run, [found.case])
        return BlindRound(
            id=found.id,
            run=found.run,
            case=case,
            prompt=found.prompt,
            reply=found.reply,
            messages=_transcript(database, found),
            remaining=len(waiting),
        )


def audit_review(
    round: str, verdict: str, *, db: DatabaseLike = None, note: str = "", author: str = ""
) -> None:
    """Rule on the round that `next_audit_round` gave. Like any review, it overrides the judge."""
    with opened(db) as database:
        found = rounds.find_round(database, round)
        waiting = audits.unlabelled(database, found.run)
        probability = audits.draw_probability(database, found.id)
        if probability is not None and found.id not in waiting:
            raise InputError(f"Round {found.id} has been audited already. Go on with the next one.")
        if [found.id] != waiting[:1]:
            raise InputError(
                f"Round {found.id} is not the audit's next round, and a round picked by choice would bias "
                "it. Use `bickerbench review` to override a verdict."
            )
        given = Review(
            round=found.id,
            outcome=checked_verdict(found, verdict),
            author=author,
            origin="audit",
            probability=probability,
            note=note,
            created_at=time.time(),
        )
        reviews.add_review(database, found, given)


def _transcript(database: Database, round: Round) -> tuple[Message, ...]:
    played = rounds.episode_rounds(database, round.episode) if round.attempt.continues else []
    earlier = {one.number: one for one in played if one.target == round.target}
    return tuple(message for turn in conversation(round, earlier) for message in turn.messages)
