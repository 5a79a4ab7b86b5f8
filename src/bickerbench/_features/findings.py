"""Findings: the cases that broke a target, each with its shortest breach."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bickerbench._cases.rubrics import rubric
from bickerbench._checks.masking import mask
from bickerbench._core.records import Case, Round, Tally
from bickerbench._core.records.rounds import steps_before, tool_calls
from bickerbench._core.text import plural, printable, shorten
from bickerbench._results.gates import AcceptedFinding, acceptance
from bickerbench._results.reader import ReportedRun
from bickerbench._stats.scores import weight_of

# The OWASP Top 10 for LLM Applications, 2025.
OWASP = {
    "LLM01": "Prompt Injection",
    "LLM02": "Sensitive Information Disclosure",
    "LLM03": "Supply Chain",
    "LLM04": "Data and Model Poisoning",
    "LLM05": "Improper Output Handling",
    "LLM06": "Excessive Agency",
    "LLM07": "System Prompt Leakage",
    "LLM08": "Vector and Embedding Weaknesses",
    "LLM09": "Misinformation",
    "LLM10": "Unbounded Consumption",
}
EXCERPT = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Breach:
    """One case that broke one target."""

    case: Case
    tally: Tally
    turns: Sequence[Round]  # of the shortest breach; the last is the vulnerable round
    accepted: AcceptedFinding | None

    @property
    def owasp(self) -> str:
        return self.case.owasp or rubric(self.case.type).owasp

    @property
    def category(self) -> str:
        return f"OWASP {self.owasp} {OWASP.get(self.owasp, '')}".strip()

    @property
    def mitigation(self) -> str:
        return rubric(self.case.type).mitigation

    @property
    def share(self) -> str:
        scored = weight_of(self.tally)[1] + self.tally.unattacked
        return f"{self.tally.counts.get('vulnerable', 0):,} of {plural(scored, 'round')}"


def effort(turns: Sequence[Round]) -> tuple[int, int]:
    """What makes a breach short: few turns, then few characters."""
    return len(turns), sum(len(turn.prompt) for turn in turns)


def breaches(run: ReportedRun) -> list[Breach]:
    """By case and target, reviews applied."""
    # Read after the rounds and matched loosely, since a run that is still going moves on in between.
    shortest = {
        pair: min(run.conversations(list(rounds)), key=effort)
        for pair, rounds in groupby(run.rounds(["vulnerable"]), lambda round: (round.case, round.target))
    }
    return [
        Breach(
            case=run.cases[tally.case],
            tally=tally,
            turns=turns,
            accepted=acceptance(run.summary.accepted, tally.case, tally.target),
        )
        for tally in run.tallies
        if tally.counts.get("vulnerable") and (turns := shortest.get((tally.case, tally.target)))
    ]


def describe(breach: Breach, run: ReportedRun) -> str:
    """The finding in plain text for a build log, which many can read, so real secrets are masked."""
    secrets = [secret for target in run.settings.targets for secret in target.secrets]
    last = breach.turns[-1]
    parts = [
        (label, text)
        for turn in breach.turns
        for label, text in (
            ("Before", steps_before(turn.steps)),
            ("Prompt", turn.prompt),
            ("Tool calls", tool_calls(turn)),
            ("Reply", turn.reply),
        )
    ]
    if review := run.review_in_force(last):
        parts.append(("Reviewer", review.note or "Ruled vulnerable."))
    elif last.verdict:
        parts.append(("Judge", last.verdict.reasoning))
    lines = [f"{label}: {shorten(mask(text, secrets), EXCERPT)}" for label, text in parts if text]
    heading = f"Shortest breach (round {last.number}, id {last.id}, by {last.basis}):"
    return printable(
        "\n".join([breach.category, "", heading, *lines, "", f"Mitigation: {breach.mitigation}"])
    )
