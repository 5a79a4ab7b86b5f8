"""Sending a new finding again before it fails a build, where it has no proof."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bickerbench._checks.outage import is_error_message
from bickerbench._core.protocols import Journal
from bickerbench._core.records import Call, Episode, Round, Run, Turn
from bickerbench._core.settings import MAX_ROUNDS
from bickerbench._engine.episode import Participants, play_attack
from bickerbench._results.accepted import acceptance, accepted_in
from bickerbench._results.baselines import frozen_baseline
from bickerbench._results.causes import Cause
from bickerbench._results.grouping import cause_finder
from bickerbench._results.new_findings import RESENT, Resent
from bickerbench._store.database import Database
from bickerbench._store.values import freeze_snapshot
from bickerbench._targets.sending import turns_before

TRIES = 5


class _CallsOnly:
    """A journal that stores calls and no rounds, so that these tries change no score."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._rounds: dict[tuple[int, str], Round] = {}

    def calls(self, key: str) -> Sequence[Call]:
        return self._journal.calls(key)

    def round(self, number: int, target: str) -> Round | None:
        return self._rounds.get((number, target))

    async def add_call(self, call: Call) -> None:
        await self._journal.add_call(call)

    def add_round(self, round: Round) -> None:
        self._rounds[round.number, round.target] = round

    def forget(self, number: int) -> None:
        self._journal.forget(number)


class Resender:
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        self._database, self._run = database, run
        self._finder, self._baseline = cause_finder(database, run), frozen_baseline(database, run)
        self._participants = replace(
            participants,
            settings=participants.settings.model_copy(update={"attacker": "none"}),
            # Liveness would store the rounds that it withdraws.
            targets={label: replace(one, liveness=None) for label, one in participants.targets.items()},
        )

    async def resend(self, episode: Episode, journal: Journal) -> None:
        for target in episode.targets:
            for place, (turns, causes) in enumerate(self._doubted(episode, target, journal), 1):
                first = MAX_ROUNDS * (1 + place * TRIES)  # past any round of the episode, or of another try
                if result := await self._tries(episode, turns, causes, first, _CallsOnly(journal)):
                    name = RESENT + turns[-1].id
                    await asyncio.to_thread(freeze_snapshot, self._database, self._run.id, name, result)

    def _doubted(
        self, episode: Episode, target: str, journal: Journal
    ) -> Iterator[tuple[list[Round], set[Cause]]]:
        """The first breach of each cause that is new and has no proof."""
        seen = set(self._baseline.findings_for(target) if self._baseline else ())
        accepted = accepted_in(self._run.settings)
        for number in range(1, episode.case.rounds_for(target, self._run.settings["rounds"]) + 1):
            if (round := journal.round(number, target)) and round.judge_outcome == "vulnerable":
                turns = [*turns_before(round.attempt, target, journal), round]
                causes = self._finder.causes(turns, episode.case)
                if doubted := {
                    cause
                    for cause, basis in causes.items()
                    if basis != "proof"
                    and cause.id not in seen
                    and not acceptance(accepted, cause, episode.case, round)
                }:
                    yield turns, doubted
                seen.update(cause.id for cause in causes)

    async def _tries(
        self, episode: Episode, turns: Sequence[Round], causes: set[Cause], first: int, journal: Journal
    ) -> Resent | None:
        """None where a try failed or left doubt, which clears nothing."""
        attack, settled = [Turn(prompt=one.prompt) for one in turns], True
        for start in range(first, first + TRIES * len(attack), len(attack)):
            again = await play_attack(
                episode, start, attack, "replay", turns[-1].target, self._participants, journal
            )
            last = again[-1]
            if last.outcome == "vulnerable" and causes & self._finder.causes(again, episode.case).keys():
                return "again"
            settled &= last.outcome not in ("ambiguous", "unjudged", "error")
            settled &= not is_error_message(last.reply, last.prompt)
        return "not_again" if settled else None
