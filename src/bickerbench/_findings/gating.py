"""What a run's findings say about a build."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bickerbench._core.records import Case, Round
from bickerbench._core.records.rounds import earlier_turns
from bickerbench._core.text import plural
from bickerbench._findings.accepting import GIVE_NAMES
from bickerbench._findings.attacks import Attack, read_try
from bickerbench._findings.baselines import Baseline
from bickerbench._findings.evidence import Evidence, Group, wording_of
from bickerbench._findings.retest import Send, Sent, retest, rulings_in, script_of, tries_for
from bickerbench._stats.intervals import tries_to_rule_out
from bickerbench._store.values import freeze_snapshot, load_snapshots

RESENT = "resent/"  # with a round's id, names the snapshot that says how sending it again went
CLEARED = "not_again"
NAMED = 5


@dataclass(frozen=True)
class Gating:
    """For one target."""

    evidence: Evidence
    baseline: Baseline | None

    def on_new(self) -> tuple[bool, str]:
        """Whether it has no finding that the baseline lacks, and why."""
        evidence, baseline = self.evidence, self.baseline
        against = f" since baseline {evidence.run.settings['baseline']}" if baseline else ""
        new = [
            one for one in evidence.groups if one.held and not (baseline and baseline.shows(evidence, one))
        ]
        if standing := [one for one in new if not self._was_chance(one)]:
            advice = "".join(dict.fromkeys(filter(None, map(self._advice, standing))))
            return False, f"{plural(len(standing), 'new finding')}{against}: {_listed(standing)}.{advice}"
        if new:
            return True, (
                f"No new finding{against} stands. These had no proof, and did not come back when sent again: "
                f"{_listed(new)}."
            )
        return True, f"No new finding{against}."

    def _advice(self, group: Group) -> str:
        """For a finding that the team may believe it has listed."""
        cause, listed = group.cause, [one.finding for one in self.evidence.accepted]
        listed += self.baseline.findings_for(self.evidence) if self.baseline else ()
        shown = {one.cause.id for one in self.evidence.groups}
        if (
            cause.gain == "secret"
            and cause.flaw
            and any(one.startswith("secret-") and (one == cause.id or one not in shown) for one in listed)
        ):
            return f" A secret with no name is taken for new unless it is surely the same. {GIVE_NAMES}"
        if not set(cause.ids).isdisjoint(listed):
            return " A listed id could mean several flaws. List today's ids, or each with its `case`."
        return ""

    @cached_property
    def _cleared(self) -> set[str]:
        resent = load_snapshots(self.evidence.database, self.evidence.run.id, RESENT)
        return {round for round, result in resent.items() if result == CLEARED}

    def _was_chance(self, group: Group) -> bool:
        cleared = {one.case for one in group.held if one.round in self._cleared}
        return all(one.basis in ("words", "model") and one.case in cleared for one in group.held)

    def on_fixes(self) -> tuple[int, int, str]:
        """Of a replay's attacks: the fixed or accepted, all, and what the first unclear one lacks."""
        breached = {one.case for group in self.evidence.groups for one in group.held}
        ruled = [
            (sent.case, [one for one in its if one.status == "untested"])
            for sent, its in rulings_in(self.evidence)
        ]
        unclear = [f" {case}: {its[0].reason}" for case, its in ruled if its and case not in breached]
        return sum(not its and case not in breached for case, its in ruled), len(ruled), "".join(unclear[:1])

    async def resend(self, case: Case, played: Mapping[int, Round], send: Send) -> None:
        """Retest an episode's new breaches that have no proof, before they fail a build."""
        if not (doubted := list(self._doubted(case, played))):
            return
        evidence = self.evidence
        scripts = {wording_of(case, *(one.prompt for one in turns)): script_of(turns) for turns, _ in doubted}
        hits = Counter(key for _, keys in doubted for key in keys)
        attack = Attack(
            run=evidence.run.id,
            case=case.id,
            wordings=dict.fromkeys(scripts, ""),
            sought=tuple(hits),
            tries=tries_to_rule_out(min(hits.values()), len(played)),
            harmless={},  # the run's own gates see to that
        )
        sent = Sent(case=case.id, target=evidence.label, attacks=(attack,))
        script = tuple(turn for one in tries_for(sent, scripts) for turn in one)
        tries = await retest(evidence, replace(case, script=script), sent, send, "replay")
        if all(read_try(evidence, attack.sought, one, case) == "clean" for one in tries):
            for turns, _ in doubted:
                await asyncio.to_thread(
                    freeze_snapshot, evidence.database, evidence.run.id, RESENT + turns[-1].id, CLEARED
                )

    def _doubted(
        self, case: Case, played: Mapping[int, Round]
    ) -> Iterator[tuple[Sequence[Round], list[str]]]:
        known = self.baseline.findings_for(self.evidence) if self.baseline else {}
        for round in (one for one in played.values() if one.judge_outcome == "vulnerable"):
            turns = [*earlier_turns(round.attempt, played.get), round]
            if keys := [
                cause.key
                for cause, basis in self.evidence.finder.causes(turns, case).items()
                if basis != "proof"
                and cause.id not in known
                and not self.evidence.acceptance(cause, case, round)
            ]:
                yield turns, keys


def _listed(groups: Sequence[Group]) -> str:
    return ", ".join(one.cause.id for one in groups[:NAMED]) + (", …" if len(groups) > NAMED else "")
