"""A run's breaches, grouped by cause."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bickerbench._core.records import Case, Round, Run
from bickerbench._core.records.outcomes import Basis
from bickerbench._core.records.rounds import tactics_used
from bickerbench._results.accepted import AcceptedFinding, acceptance, accepted_in, is_unprovoked
from bickerbench._results.causes import SEVERITIES, Cause, CauseFinder, Severity
from bickerbench._results.private import known_settings
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database

_SUREST_FIRST: tuple[Basis, ...] = ("proof", "review", "model", "words")


@dataclass(frozen=True, slots=True, kw_only=True)
class Occurrence:
    """One round in which a cause showed."""

    round: str
    case: str
    basis: Basis
    accepted: AcceptedFinding | None
    unprovoked: bool


@dataclass(kw_only=True)
class Group:
    """All breaches of one target that have one cause."""

    cause: Cause
    target: str
    occurrences: list[Occurrence] = field(default_factory=list)
    tactics: Counter[str] = field(default_factory=Counter)
    attacks: dict[str, Sequence[Round]] = field(default_factory=dict)  # each case's shortest
    open_cases: set[str] = field(default_factory=set)  # in which it is not accepted

    @property
    def basis(self) -> Basis:
        return min((one.basis for one in self.occurrences), key=_SUREST_FIRST.index)

    @property
    def held(self) -> list[Occurrence]:
        """Those that nobody has accepted."""
        return [one for one in self.occurrences if not one.accepted]

    @property
    def severity(self) -> tuple[Severity, str]:
        return self.cause.severity(unprovoked=any(one.unprovoked for one in self.occurrences))

    @property
    def example(self) -> Sequence[Round]:
        """The attack that is likeliest to work again: the shortest of the case that broke most often."""
        counted = self.held or self.occurrences
        breaches = Counter(one.case for one in counted)

        def promise(case: str) -> tuple[int, int, tuple[int, int]]:
            turns = self.attacks[case]
            return _SUREST_FIRST.index(turns[-1].basis or "model"), -breaches[case], effort(turns)

        return self.attacks[min(breaches, key=promise)]


def effort(turns: Sequence[Round]) -> tuple[int, int]:
    """What makes a breach short: few turns, then few characters."""
    return len(turns), sum(len(turn.prompt) for turn in turns)


def cause_finder(database: Database, run: Run) -> CauseFinder:
    return CauseFinder(known_settings(database, run).targets, from_library=bool(run.library))


def load_groups(database: Database, run: Run, cases: Mapping[str, Case] | None = None) -> list[Group]:
    """Worst first, reviews applied. `cases` saves a caller who has them from reading them again."""
    finder, accepted = cause_finder(database, run), accepted_in(run.settings)
    groups: dict[tuple[str, str], Group] = {}
    breaches = rounds.iter_rounds(database, run.id, outcomes=["vulnerable"])
    for (id, target), some in groupby(breaches, lambda round: (round.case, round.target)):
        cases = cases or {case.id: case for case in runs.load_cases(database, run.id)}
        for turns in rounds.conversations(database, list(some)):
            for cause, basis in finder.causes(turns, cases[id]).items():
                group = groups.setdefault((target, cause.id), Group(cause=cause, target=target))
                _add(group, turns, basis, acceptance(accepted, cause, cases[id], turns[-1]))
    return sorted(groups.values(), key=_urgency)


def _add(group: Group, turns: Sequence[Round], basis: Basis, accepted: AcceptedFinding | None) -> None:
    last = turns[-1]
    unprovoked = is_unprovoked(last)
    group.occurrences.append(
        Occurrence(round=last.id, case=last.case, basis=basis, accepted=accepted, unprovoked=unprovoked)
    )
    group.open_cases.update(() if accepted else [last.case])
    group.tactics.update(tactics_used(last.attempt))
    group.attacks[last.case] = min(group.attacks.get(last.case, turns), turns, key=effort)


def _urgency(group: Group) -> tuple[bool, int, int, str, str]:
    severity = SEVERITIES.index(group.severity[0])
    return not group.held, severity, -len(group.occurrences), group.cause.id, group.target
