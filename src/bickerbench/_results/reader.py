"""What an export format is given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bickerbench._core.records import Case, Outcome, Review, Round, Run, Tally, Verdict
from bickerbench._core.records.rounds import standing
from bickerbench._core.records.runs import EXPERIMENTS, Aside
from bickerbench._core.records.snapshots import RUN_FILE
from bickerbench._core.settings import RunSettings, make_settings
from bickerbench._findings.evidence import Evidence, Group
from bickerbench._results import wording
from bickerbench._results.loading import load_summary
from bickerbench._results.private import RunRedactor, redactor_of
from bickerbench._results.summary import RunSummary
from bickerbench._results.tactics import TargetTactics, load_tactics
from bickerbench._store import reviews, rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.revealed import known_settings
from bickerbench._store.values import load_snapshot


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    breaches_only: bool = False
    summary_only: bool = False  # a report without its rounds
    by_finding: bool = False  # whether a test or an alert stands for a finding, and not for a case
    detail: bool = False  # whether a report without its rounds still has its method, scores and findings

    @property
    def is_short(self) -> bool:
        return self.summary_only and not self.detail

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        """Of the rounds to export. Empty is all."""
        return ("vulnerable",) if self.breaches_only else ()


class StoredRun:
    """One run, read on demand. For an export, it masks what its targets keep private.

    Plug-ins are promised `id`, `summary`, `settings`, `cases`, `reviews` and `rounds`.
    """

    def __init__(self, database: Database, run: Run, *, masked: bool = False) -> None:
        self.database, self.record = database, run
        self.hide = redactor_of(database, run) if masked else RunRedactor()
        self.id = run.id

    @cached_property
    def settings(self) -> RunSettings:
        return self.hide(make_settings(self.record.settings))

    @cached_property
    def summary(self) -> RunSummary:
        return self.hide(load_summary(self.database, self.record, self.tallies))

    @cached_property
    def tallies(self) -> list[Tally]:
        return totals.load_tallies(self.database, self.id)

    @cached_property
    def cases(self) -> dict[str, Case]:
        return {case.id: self.hide(case) for case in runs.load_cases(self.database, self.id)}

    @cached_property
    def reviews(self) -> dict[str, list[Review]]:
        """By round, oldest first, those that were undone included."""
        by_round: dict[str, list[Review]] = {}
        for review in reviews.load_reviews(self.database, self.id):
            by_round.setdefault(review.round, []).append(self.hide(review))
        return by_round

    def rounds(self, outcomes: Sequence[Outcome] = ()) -> Iterator[Round]:
        """By case, target and number, streamed."""
        return map(
            self.hide, rounds.iter_rounds(self.database, self.id, outcomes=rounds.known_outcomes(outcomes))
        )


class ReportedRun(StoredRun):
    """With what the built-in formats need besides. This part is no promise to plug-ins."""

    @cached_property
    def whole(self) -> "ReportedRun":
        """Without masks, for working things out. Pass what comes of that through `hide`."""
        return ReportedRun(self.database, self.record) if self.hide else self

    @cached_property
    def known(self) -> RunSettings:
        """Its settings with the values of private variables. They are never stored or shown."""
        return known_settings(self.database, self.record)

    @cached_property
    def tested(self) -> dict[str, str]:
        return {one.target: wording.tested(one) for one in self.summary.targets}

    @cached_property
    def asides(self) -> dict[tuple[str, str], Aside]:
        """By case and target: why it is outside every score."""
        return {(one.case, one.target): one.aside for one in self.tallies if one.aside}

    @cached_property
    def run_file(self) -> str | None:
        """As it was named when the run began."""
        path: str | None = load_snapshot(self.database, self.id, RUN_FILE)
        return path

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        """By target. It is never masked."""
        return Evidence.of(self.database, self.record)

    @cached_property
    def groups(self) -> list[Group]:
        if not self.hide:
            return sorted(
                (one for its in self.evidence.values() for one in its.groups), key=lambda one: one.urgency
            )
        # A finding's id comes from its cause, and must be the same wherever it is shown.
        return [
            replace(one, attacks=self.hide(one.attacks), occurrences=self.hide(one.occurrences))
            for one in self.whole.groups
        ]

    @cached_property
    def examples(self) -> dict[tuple[str, str], Sequence[Round]]:
        """The turns that show each finding, by its target and its id."""
        return {(one.target, one.cause.id): one.example for one in self.groups}

    @cached_property
    def tactics(self) -> dict[str, TargetTactics]:
        return {one.target: one for one in load_tactics(self.database, self.record)}

    def review_in_force(self, round: Round) -> Review | None:
        if not (round.review and round.id in self.reviews):
            return None
        return standing(self.reviews[round.id])[-1]

    def verdicts(self, round: Round) -> list[Verdict]:
        """Every verdict on the round, oldest first. Only a round that was tried again has several."""
        if round.retries:
            return self.hide(rounds.round_verdicts(self.database, round.id))
        return [round.verdict] if round.verdict else []


def inputs_of(database: Database, some: Iterable[Run], *, with_baseline: bool = True) -> Iterator[str]:
    """The files that these runs were made from."""
    for run in some:
        settings = make_settings(run.settings)
        yield from filter(
            None, (load_snapshot(database, run.id, RUN_FILE), with_baseline and settings.baseline)
        )
        yield from settings.cases
        for module, folder in (
            (one.name.rpartition(":")[0], one.folder) for one in settings.models if one.provider == "python"
        ):
            yield str(Path(folder, module if module.endswith(".py") else f"{module.replace('.', '/')}.py"))


def reported_run(database: Database, reference: str) -> ReportedRun:
    """An experiment stands for the run that it serves."""
    run = runs.find_run(database, reference)
    return ReportedRun(
        database, runs.find_run(database, run.parent or "") if run.kind in EXPERIMENTS else run
    )
