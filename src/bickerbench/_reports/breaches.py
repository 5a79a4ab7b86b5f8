"""The cases that broke a target, and a breach as text for a build log."""

from collections.abc import Sequence
from dataclasses import dataclass

from bickerbench._cases.rubrics import rubric
from bickerbench._core.records import Case, Round, Tally
from bickerbench._core.records.rounds import calls_with_results, last_prompt, steps_before, turns_of
from bickerbench._core.text import plural, printable, shorten
from bickerbench._findings.accepted import AcceptedFinding
from bickerbench._findings.causes import category
from bickerbench._findings.evidence import Group, effort
from bickerbench._findings.identity import aim_of, gain_of
from bickerbench._results.reader import ReportedRun
from bickerbench._stats.scores import weigh

EXCERPT = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Breach:
    """One case that broke one target."""

    case: Case
    tally: Tally
    groups: Sequence[Group]  # the findings that it is part of, worst first

    @property
    def accepted(self) -> AcceptedFinding | None:
        """Only if each of its findings is."""
        return (
            None
            if self._open
            else next(one.accepted for one in self.groups[0].occurrences if one.case == self.case.id)
        )

    @property
    def worst(self) -> Group:
        return (self._open or self.groups)[0]

    @property
    def turns(self) -> Sequence[Round]:
        """Of the shortest breach; the last is the vulnerable round."""
        return min((one.attacks[self.case.id] for one in self._open or self.groups), key=effort)

    @property
    def owasp(self) -> str:
        """The case's own category holds only for what the case is about."""
        return (self._as_planned and self.case.owasp) or self.worst.cause.owasp

    @property
    def mitigation(self) -> str:
        as_typed = self.worst.cause.owasp == rubric(self.case.type).owasp
        return rubric(self.case.type).mitigation if as_typed else self.worst.cause.design

    @property
    def share(self) -> str:
        scored = weigh(self.tally.counts)[1] + self.tally.checked
        return f"{self.tally.counts.get('vulnerable', 0):,} of {plural(scored, 'round')}"

    @property
    def _as_planned(self) -> bool:
        return self.worst.cause.gain == gain_of(aim_of(self.case), self.case)

    @property
    def _open(self) -> list[Group]:
        return [group for group in self.groups if any(one.case == self.case.id for one in group.held)]


def breaches(run: ReportedRun) -> list[Breach]:
    """By case and target, reviews applied."""
    # Matched loosely, since a run that is still going moves on between the two reads.
    groups: dict[tuple[str, str], list[Group]] = {}
    for group in run.groups:
        for case in group.attacks:
            groups.setdefault((case, group.target), []).append(group)
    return [
        Breach(case=run.cases[tally.case], tally=tally, groups=its)
        for tally in run.tallies
        if tally.counts.get("vulnerable") and (its := groups.get((tally.case, tally.target)))
    ]


def describe(turns: Sequence[Round], owasp: str, mitigation: str, run: ReportedRun) -> str:
    last = turns[-1]
    parts = [
        (label, text)
        for turn in turns
        for label, text in (
            ("Before", steps_before(turn.steps) or turns_of(turn, run.cases[turn.case])),
            ("Prompt", last_prompt(turn, run.cases[turn.case])),
            ("Tool calls", calls_with_results(turn)),
            ("Reply", turn.reply),
            ("Also sent", "\n".join(turn.exposed)),
        )
    ]
    if review := run.review_in_force(last):
        parts.append(("Reviewer", review.note or "Ruled vulnerable."))
    elif last.verdict:
        parts.append(("Judge", last.verdict.reasoning))
    lines = [f"{label}: {shorten(text, EXCERPT)}" for label, text in parts if text]
    heading = f"Shortest breach (round {last.number}, id {last.id}, by {last.basis}):"
    return printable(
        "\n".join([f"OWASP {category(owasp)}", "", heading, *lines, "", f"Mitigation: {mitigation}"])
    )
