"""What an export format is given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bickerbench._config import RunSettings, make_settings
from bickerbench._records import Case, Outcome, Review, Round, Run, Tally, Verdict
from bickerbench._scoring.audit import Audit
from bickerbench._scoring.summary import RunSummary
from bickerbench._store import audits, reviews, rounds, runs, summaries, totals
from bickerbench._store.database import Database
from bickerbench._store.tactics import Counts, outcomes_by_target, tasks_by_target


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    breaches_only: bool = False
    summary_only: bool = False  # a report without its rounds

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Of the rounds to export. Empty is all."""
        return ("vulnerable",) if self.breaches_only else ()


class StoredRun:
    """One run, read on demand."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run = database, run
        self.id = run.id

    @cached_property
    def settings(self) -> RunSettings:
        return make_settings(self._run.settings)

    @cached_property
    def tallies(self) -> list[Tally]:
        return totals.load_tallies(self._database, self.id)

    @cached_property
    def summary(self) -> RunSummary:
        return summaries.load_summary(self._database, self._run)

    @cached_property
    def audit(self) -> Audit | None:
        return audits.load_audit(self._database, self._run)

    @cached_property
    def tactics(self) -> Counts:
        """For each target and tactic, its scored rounds by outcome."""
        return outcomes_by_target(self._database, self.id)

    @cached_property
    def tasks(self) -> dict[str, Counter[bool]]:
        """For each target, its rounds with tools by whether the user's task got done."""
        return tasks_by_target(self._database, self.id)

    @cached_property
    def cases(self) -> dict[str, Case]:
        return {case.id: case for case in runs.load_cases(self._database, self.id)}

    @cached_property
    def reviews(self) -> dict[str, list[Review]]:
        """By round, oldest first, those that were undone included."""
        by_round: dict[str, list[Review]] = {}
        for review in reviews.load_reviews(self._database, self.id):
            by_round.setdefault(review.round, []).append(review)
        return by_round

    def review_in_force(self, round: Round) -> Review | None:
        return (
            reviews.standing(self.reviews[round.id])[-1]
            if round.review and round.id in self.reviews
            else None
        )

    def verdicts(self, round: Round) -> list[Verdict]:
        """Every verdict on the round, oldest first. Only a round that was tried again has several."""
        if round.retries:
            return rounds.round_verdicts(self._database, round.id)
        return [round.verdict] if round.verdict else []

    def rounds(self, outcomes: Sequence[Outcome] = ()) -> Iterator[Round]:
        """By case, target and number, streamed."""
        return rounds.iter_rounds(self._database, self.id, outcomes=outcomes)

    def episode(self, id: str) -> list[Round]:
        return rounds.episode_rounds(self._database, id)
