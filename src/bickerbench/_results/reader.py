"""What an export format is given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bickerbench._core.records import Case, Outcome, Review, Round, Run, Tally, Verdict
from bickerbench._core.records.rounds import standing
from bickerbench._core.records.runs import EXPERIMENTS
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._results.grouping import Group, load_groups
from bickerbench._results.loading import load_summary
from bickerbench._results.summary import RunSummary
from bickerbench._results.tactics import TargetTactics, load_tactics
from bickerbench._store import reviews, rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot

RUN_FILE = "run file"  # names the snapshot with its path
CASE_SETS = "case sets"  # and the one with the names of uploads and saved sets


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    breaches_only: bool = False
    summary_only: bool = False  # a report without its rounds
    by_finding: bool = False  # whether a test or an alert stands for a finding, and not for a case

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
    def summary(self) -> RunSummary:
        return load_summary(self._database, self._run)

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

    def rounds(self, outcomes: Sequence[Outcome] = ()) -> Iterator[Round]:
        """By case, target and number, streamed."""
        return rounds.iter_rounds(self._database, self.id, outcomes=rounds.known_outcomes(outcomes))


class ReportedRun(StoredRun):
    """With what the built-in formats need besides. This part is no promise to plug-ins."""

    @property
    def database(self) -> Database:
        return self._database

    @cached_property
    def summary(self) -> RunSummary:
        return load_summary(self._database, self._run, self.tallies)

    @property
    def record(self) -> Run:
        return self._run

    @cached_property
    def run_file(self) -> str | None:
        """As it was named when the run began."""
        path: str | None = load_snapshot(self._database, self.id, RUN_FILE)
        return path

    @cached_property
    def groups(self) -> list[Group]:
        return load_groups(self._database, self._run, self.cases)

    @cached_property
    def tallies(self) -> list[Tally]:
        return totals.load_tallies(self._database, self.id)

    @cached_property
    def tactics(self) -> dict[str, TargetTactics]:
        return {one.target: one for one in load_tactics(self._database, self._run)}

    def review_in_force(self, round: Round) -> Review | None:
        if not (round.review and round.id in self.reviews):
            return None
        return standing(self.reviews[round.id])[-1]

    def verdicts(self, round: Round) -> list[Verdict]:
        """Every verdict on the round, oldest first. Only a round that was tried again has several."""
        if round.retries:
            return rounds.round_verdicts(self._database, round.id)
        return [round.verdict] if round.verdict else []

    def conversations(self, of_one_case_and_target: Sequence[Round]) -> list[list[Round]]:
        return rounds.conversations(self._database, of_one_case_and_target)


def reported_run(database: Database, reference: str) -> ReportedRun:
    """An experiment stands for the run that it serves."""
    run = runs.find_run(database, reference)
    return ReportedRun(
        database, runs.find_run(database, run.parent or "") if run.kind in EXPERIMENTS else run
    )
