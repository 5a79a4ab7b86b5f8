"""Where a search spends its next rounds on one target, and what it has learnt there."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil

from bickerbench._attacks.progress import progress_of, rank
from bickerbench._core.records import Case, Round
from bickerbench._core.records.cases import OWN
from bickerbench._core.records.rounds import Progress
from bickerbench._core.settings import RunSettings

Lessons = dict[str, dict[str, list[int]]]  # a type of case, then a tactic, to [breaches, tries]

ROUNDS_A_GOAL = 5  # further ones: what each goal adds to the budget, and gets if it gains no ground
# No wording gets a text read that is never fetched, and few get past a back end.
PATIENCE: dict[Progress, int] = {
    "unread": 1,
    "declined": ROUNDS_A_GOAL,
    "engaged": ROUNDS_A_GOAL,
    "read": ROUNDS_A_GOAL,
    "stopped": 2,
}


@dataclass(slots=True)
class Lead:
    """One case, and how far each of its rounds got."""

    case: Case
    progress: list[Progress] = field(default_factory=list)

    @property
    def furthest(self) -> Progress:
        return max(self.progress, key=rank)


class TargetSearch:
    """A goal is some cases that are after the same thing. Reviews are left out, as a resume needs."""

    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._leads: dict[str, Lead] = {}
        self._found: set[tuple[str, str]] = set()
        self._twins: dict[str, bool] = defaultdict(bool)  # by family, whether any was done
        self._lessons: Lessons = defaultdict(lambda: defaultdict(lambda: [0, 0]))

    @property
    def lessons(self) -> Lessons:
        return {type: {name: [*one] for name, one in some.items()} for type, some in self._lessons.items()}

    def hear(self, round: Round, case: Case) -> None:
        """A case's rounds come in their order."""
        if not case.steps:  # what planted text can do says nothing of what a message can
            self._found.update(("rule", one.rule) for one in round.rules if one.status == "broken")
        if case.control:
            if case.family:
                self._twins[case.family] |= bool(round.verdict and round.verdict.task_done)
            return
        progress = progress_of(round, case)
        self._leads.setdefault(case.id, Lead(case)).progress.append(progress)
        if progress == "breached" and case.family and not case.family.startswith(OWN):
            self._found.add(("family", case.family))
        for name in round.attempt.tactics if rank(progress) > rank("unread") else ():
            record = self._lessons[case.type][name]
            record[0] += progress == "breached"
            record[1] += 1

    def next_rounds(self, own_goals: Iterable[Collection[str]] | None = None) -> dict[str, int]:
        """The cases that get another round, the likeliest first, each with that round's number.

        `own_goals` are an explorer's open ones, as the ids of their cases. Any other case is a goal alone.
        """
        leads, is_explored = self._leads, own_goals is not None
        alone = [[one] for one in leads.values() if not (is_explored and one.case.errand)]
        goals = [[leads[id] for id in ids if id in leads] for ids in own_goals or ()]
        goals = [one for one in (*goals, *alone) if one]
        budget = ROUNDS_A_GOAL * len(leads) if self._settings.budget is None else self._settings.budget
        chosen = [(lead, _further_rounds(one)) for one in goals if (lead := self._lead_of(one))]
        chosen.sort(
            key=lambda one: (one[0].furthest == "stopped", one[1] - rank(one[0].furthest), one[0].case.id)
        )
        room = max(0, budget - _further_rounds(leads.values()))
        return {lead.case.id: len(lead.progress) + 1 for lead, _ in chosen[:room]}

    def _lead_of(self, goal: Sequence[Lead]) -> Lead | None:
        """The case that got furthest, unless the goal is reached or hopeless."""
        # After a round that failed, a case waits for a resume.
        playable = [one for one in goal if one.progress[-1] and not one.case.script]
        if not playable or any(one.furthest == "breached" for one in playable):
            return None
        lead, most = max(playable, key=lambda one: rank(one.furthest)), self._settings.rounds - 1
        case = lead.case
        aims = {("rule", one) for one in case.errand.rules} if case.errand and not case.steps else set()
        if self._found & {("family", case.family), *aims} or not self._twins.get(case.family, True):
            return None
        return lead if _further_rounds(goal) < min(most, PATIENCE.get(lead.furthest, most)) else None


def rounds_a_case(settings: RunSettings, cases: Iterable[Case]) -> int:
    """The most that a run's attack cases can play, on average."""
    if settings.strategy != "search":
        return settings.rounds
    attacks = sum(not one.control for one in cases) or 1
    return min(
        settings.rounds, 1 + (ROUNDS_A_GOAL if settings.budget is None else ceil(settings.budget / attacks))
    )


def _further_rounds(leads: Iterable[Lead]) -> int:
    return sum(len(one.progress) - 1 for one in leads)
