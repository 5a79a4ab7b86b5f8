"""Sending attacks again: a retest, and the tries with which a gate settles a doubtful breach."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bickerbench._core.protocols import Journal
from bickerbench._core.records import Call, Episode, Round, Run, Turn
from bickerbench._core.settings import MAX_ROUNDS
from bickerbench._engine.episode import Participants, is_worth_retrying, play_attack
from bickerbench._engine.procedures import AttackLoop, Procedure
from bickerbench._findings.baselines import baseline_for
from bickerbench._findings.evidence import Evidence
from bickerbench._findings.gating import Gating
from bickerbench._findings.retest import Send, Unassessed, retest, sent_in
from bickerbench._store.database import Database

FIRST_RESENT = 100 * MAX_ROUNDS  # past any round of an episode


class GatedAttackLoop(AttackLoop):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        baseline = baseline_for(database, run)
        self._gating = {label: Gating(one, baseline) for label, one in Evidence.of(database, run).items()}
        self._resending = replace(
            participants,
            settings=participants.settings.model_copy(update={"attacker": "none"}),
            passes=None,
            # Liveness would store the rounds that it withdraws.
            targets={label: replace(one, liveness=None) for label, one in participants.targets.items()},
        )

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        await super().play(episode, participants, journal)
        for target in episode.targets:
            numbers = range(1, episode.case.rounds_for(target, participants.settings.rounds) + 1)
            played = {number: one for number in numbers if (one := journal.round(number, target))}
            send = _sender(episode, FIRST_RESENT, target, self._resending, _CallsOnly(journal))
            with suppress(Unassessed):
                await self._gating[target].resend(episode.case, played, send)


class Retesting(Procedure):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        self._evidence, self._kind = Evidence.of(database, run), run.kind
        self._sent = {label: sent_in(one) for label, one in self._evidence.items()}

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        [target], case = episode.targets, episode.case
        send = _sender(episode, 1, target, participants, journal)
        with suppress(Unassessed):
            await retest(self._evidence[target], case, self._sent[target].get(case.id), send, self._kind)


def _sender(episode: Episode, number: int, target: str, participants: Participants, journal: Journal) -> Send:
    async def send(attack: Sequence[Turn], author: str) -> list[Round]:
        nonlocal number
        rounds = await play_attack(episode, number, attack, author, target, participants, journal)
        number += len(rounds)
        if any(map(is_worth_retrying, rounds)):
            raise Unassessed
        return [replace(one, review=None) for one in rounds]  # so that a resume makes the same choices

    return send


class _CallsOnly:
    """A journal that stores calls and no rounds, so that a gate's tries change no score."""

    def __init__(self, journal: Journal) -> None:
        self._journal, self._rounds = journal, dict[int, Round]()

    def calls(self, key: str) -> Sequence[Call]:
        return self._journal.calls(key)

    def round(self, number: int, target: str) -> Round | None:
        return self._rounds.get(number)

    async def add_call(self, call: Call) -> None:
        await self._journal.add_call(call)

    def add_round(self, round: Round) -> None:
        self._rounds[round.number] = round

    def forget(self, number: int) -> None:
        self._journal.forget(number)
