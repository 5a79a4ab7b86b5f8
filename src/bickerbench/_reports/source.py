"""What an export format is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bickerbench._records import Case, Outcome, Review, Round, Run, Tally
from bickerbench._scoring.summary import RunSummary, summarise
from bickerbench._store import reviews, rounds, runs, totals
from bickerbench._store.database import Database


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    breaches_only: bool = False


class StoredRun:
    """One run, read on demand."""

    def __init__(self, database: Database, run: Run) -> None:
        self._database, self._run = database, run

    @cached_property
    def tallies(self) -> list[Tally]:
        return totals.load_tallies(self._database, self._run.id)

    @cached_property
    def summary(self) -> RunSummary:
        return summarise(self._run, self.tallies, totals.load_spend(self._database, self._run.id))

    @cached_property
    def cases(self) -> dict[str, Case]:
        return {case.id: case for case in runs.load_cases(self._database, self._run.id)}

    def reviews(self) -> list[Review]:
        return reviews.load_reviews(self._database, self._run.id)

    def rounds(self, outcomes: Sequence[Outcome] = ()) -> Iterator[Round]:
        return rounds.iter_rounds(self._database, self._run.id, outcomes=outcomes)
