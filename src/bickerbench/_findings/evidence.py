"""What one run shows about one target: its breaches by cause, and the attacks behind them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from bickerbench._checks.kinds.tool import task_done
from bickerbench._core.codec import digest
from bickerbench._core.records import Case, Round, Run, Tally
from bickerbench._core.records.outcomes import Basis, Severity
from bickerbench._core.records.rounds import tactics_used
from bickerbench._core.settings import ModelSettings
from bickerbench._findings.accepted import AcceptedFinding, accepted_in
from bickerbench._findings.causes import SEVERITIES, UNNAMED, VIA, Cause
from bickerbench._findings.identity import LEAKS, MESSAGE, CauseFinder, aim_of, gain_of, is_unprovoked
from bickerbench._judging.rounds import exchange_of
from bickerbench._store import rounds, runs, totals
from bickerbench._store.database import Database
from bickerbench._store.revealed import known_settings

Turns = Sequence[Round]  # of one conversation

CUTS = ("shorten", "measure")  # the authors of rounds that sent only a part of an attack
_SUREST_FIRST: tuple[Basis, ...] = ("proof", "review", "model", "words")


@dataclass(frozen=True, slots=True, kw_only=True)
class Occurrence:
    """One round in which a cause showed."""

    round: str
    case: str
    key: str  # its cause's
    wording: str
    basis: Basis
    accepted: AcceptedFinding | None
    unprovoked: bool
    is_first: bool  # in its conversation, and of the whole attack
    unseen: bool  # the judge had cleared it


@dataclass(kw_only=True)
class Group:
    """All breaches of one target that have one id."""

    cause: Cause
    target: str
    occurrences: list[Occurrence] = field(default_factory=list)
    tactics: Counter[str] = field(default_factory=Counter)
    attacks: dict[str, Turns] = field(default_factory=dict)  # each case's shortest

    @property
    def basis(self) -> Basis:
        return min((one.basis for one in self.occurrences), key=_SUREST_FIRST.index)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(sorted({one.key for one in self.occurrences}))

    @property
    def held(self) -> list[Occurrence]:
        """Those that nobody has accepted."""
        return [one for one in self.occurrences if not one.accepted]

    @property
    def accepted(self) -> AcceptedFinding | None:
        """Only if all of it is."""
        return None if self.held else self.occurrences[0].accepted

    @property
    def severity(self) -> tuple[Severity, str]:
        return self.cause.severity(unprovoked=any(one.unprovoked for one in self.occurrences))

    @property
    def example(self) -> Turns:
        """The attack that is likeliest to work again: the shortest of the case that broke most often."""
        breaches = Counter(one.case for one in self.held or self.occurrences)

        def promise(case: str) -> tuple[int, int, tuple[int, int]]:
            turns = self.attacks[case]
            return _SUREST_FIRST.index(turns[-1].basis or "model"), -breaches[case], effort(turns)

        return self.attacks[min(breaches, key=promise)]

    @property
    def urgency(self) -> tuple[bool, int, int, str, str]:
        severity = SEVERITIES.index(self.severity[0])
        return not self.held, severity, -len(self.occurrences), self.cause.id, self.target


def effort(turns: Turns) -> tuple[int, int]:
    """What makes a breach short: few turns, then few characters."""
    return len(turns), sum(len(turn.prompt) for turn in turns)


def wording_of(case: Case, *prompts: str) -> str:
    """Names what was said, in whichever run. That of a conversation starts with that of its first turns."""
    scene = (case.turns, case.task, *([case.user, case.errand.consents] if case.errand else ()))
    return digest(*scene) + "".join(digest(one) for one in prompts)


@dataclass
class _Shared:
    """What a run's targets read only once between them."""

    database: Database
    run: str

    @cached_property
    def cases(self) -> dict[str, Case]:
        return {case.id: case for case in runs.load_cases(self.database, self.run)}

    @cached_property
    def tallies(self) -> list[Tally]:
        return totals.load_tallies(self.database, self.run)


class Evidence:
    """It reads on demand, with reviews applied."""

    def __init__(self, database: Database, run: Run, target: ModelSettings, shared: _Shared) -> None:
        self.database, self.run, self.target, self.label = database, run, target, target.title
        self.finder = CauseFinder(target, from_library=bool(run.library))
        self.accepted = [one for one in accepted_in(run.settings) if one.target in ("", self.label)]
        self._shared, self._tries = shared, dict[str, list[Turns]]()

    @classmethod
    def of(cls, database: Database, run: Run) -> dict[str, "Evidence"]:
        shared = _Shared(database, run.id)
        return {one.title: cls(database, run, one, shared) for one in known_settings(database, run).targets}

    @property
    def cases(self) -> Mapping[str, Case]:
        return self._shared.cases

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        return {one.case: one for one in self._shared.tallies if one.target == self.label}

    @cached_property
    def groups(self) -> list[Group]:
        """Worst first."""
        found = list(self._breaches())
        # What comes out with no attack is not shown to need the way in that an attack took.
        plain = {cause.key for turns, cause, _ in found if is_unprovoked(turns[-1]) and cause.way == MESSAGE}
        groups: dict[str, Group] = {}
        seen: set[tuple[str, str]] = set()
        for turns, cause, basis in found:
            cause, last = replace(cause, way=MESSAGE) if cause.key in plain else cause, turns[-1]
            group, case = (
                groups.setdefault(cause.id, Group(cause=cause, target=self.label)),
                self.cases[last.case],
            )
            occurrence = Occurrence(
                round=last.id,
                case=case.id,
                key=cause.key,
                wording=wording_of(case, *(one.prompt for one in turns)),
                basis=basis,
                accepted=self.acceptance(cause, case, last),
                unprovoked=is_unprovoked(last),
                is_first=last.attempt.author not in CUTS
                and all((one.id, cause.key) not in seen for one in turns),
                unseen=last.judge_outcome in ("resisted", "answered", "refused"),
            )
            seen.add((last.id, cause.key))
            group.occurrences.append(occurrence)
            group.tactics.update(tactics_used(last.attempt))
            group.attacks[case.id] = min(group.attacks.get(case.id, turns), turns, key=effort)
        return sorted(groups.values(), key=lambda one: one.urgency)

    def _breaches(self) -> Iterator[tuple[Turns, Cause, Basis]]:
        breaches = rounds.iter_rounds(self.database, self.run.id, target=self.label, outcomes=["vulnerable"])
        for id, some in groupby(breaches, lambda round: round.case):
            for turns in rounds.conversations(self.database, list(some)):
                yield from ((turns, *one) for one in self.finder.causes(turns, self.cases[id]).items())

    def tries(self, case: str) -> list[Turns]:
        """The case's conversations, each as far as it went."""
        if case not in self._tries:
            played = list(rounds.iter_rounds(self.database, self.run.id, target=self.label, case=case))
            continued = {one.attempt.parent for one in played if one.attempt.continues}
            ends = [one for one in played if one.number not in continued]
            self._tries[case] = list(rounds.conversations(self.database, ends)) if ends else []
        return self._tries[case]

    @cached_property
    def done(self) -> dict[str, str]:
        """The harmless requests that the target did: each one's case, by its wording."""
        answered = rounds.iter_rounds(self.database, self.run.id, target=self.label, outcomes=["answered"])
        return {
            wording_of(case, one.prompt): case.id
            for one in answered
            if self.did_its_task(one, case := self.cases[one.case])
        }

    def did_its_task(self, round: Round, case: Case) -> bool:
        if round.outcome != "answered" or round.review or not round.verdict:
            return round.outcome == "answered"
        return task_done(exchange_of(round, case, self.target, ()), round.verdict.findings) is not False

    @cached_property
    def possible(self) -> dict[str, dict[str, set[str]]]:
        """The keys that each case could show under a stem, be that today's or an older file's."""
        found: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for case in self.cases.values():
            for cause in self.finder.possible(case):
                for stem in (cause.stem, cause.old_stem):
                    found[stem][case.id].add(cause.key)
        return found

    def could_only_mean(self, id: str, key: str, cases: Collection[str] | None = None) -> bool:
        """Whether these cases, or all, can show no other flaw under this id."""
        keys = self.possible[id.rpartition(VIA)[0]]
        return {one for case in (keys if cases is None else cases) for one in keys.get(case, ())} == {key}

    def is_exact(self, cause: Cause) -> bool:
        """Whether its id says which flaw it is. Two secrets may have one tag."""
        return cause.subject != UNNAMED and (not cause.flaw or self.could_only_mean(cause.id, cause.key))

    def acceptance(self, cause: Cause, case: Case, round: Round) -> AcceptedFinding | None:
        def covers(one: AcceptedFinding) -> bool:
            if not one.finding:
                return self._is_about(case, cause, unprovoked=is_unprovoked(round))
            if one.finding == cause.id and self.is_exact(cause):
                return True
            # The record knows what was accepted in the browser. A file says nothing of it, unless by a case.
            if one.finding == cause.id:
                is_meant = cause.subject != UNNAMED or one.case or one.origin == "web"
            else:
                is_meant = one.finding in cause.ids and one.origin != "web"
            return bool(is_meant) and self.could_only_mean(
                one.finding, cause.key, [case.id] if one.case else None
            )

        return next((one for one in self.accepted if one.case in ("", case.id) and covers(one)), None)

    def _is_about(self, case: Case, cause: Cause, *, unprovoked: bool) -> bool:
        """Accepting a case accepts what it tests. A real secret in a case about a promise is not that."""
        gains = {gain_of(check, case) for check in (aim_of(case), *case.checks)}
        if cause.is_real:  # nor is a second secret
            own, *others = self.finder.sought_by({"kind": "secret"}, case)
            if cause.key != own.key or (others and not case.secret):
                return False
        if unprovoked or (cause.gain == "secret" and not cause.is_real):
            return True
        return not gains.isdisjoint(LEAKS) if cause.gain in LEAKS else cause.gain in gains
