"""The loop: the attacker writes, the targets answer, the judge rules, and the ruling feeds the next round.

An episode keeps no state of its own. Played again over its journal, it takes stored rounds and calls as
they are and makes only the missing ones, which is all that resuming means.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bickerbench._attacks.briefing import situation
from bickerbench._calls.liveness import Liveness, is_outage
from bickerbench._calls.switchboard import Switchboard
from bickerbench._calls.target import ask_target, turns_before
from bickerbench._checks.masking import feedback_from
from bickerbench._config import RunSettings
from bickerbench._judges.stored import exchange_of, judged
from bickerbench._protocols import Attacker, Journal, Judge
from bickerbench._records import Attempt, Episode, Feedback, Round


@dataclass(frozen=True, kw_only=True)
class Players:
    """Everyone who takes part in a run."""

    settings: RunSettings
    attacker: Attacker
    judge: Judge
    switchboard: Switchboard
    lessons: dict[str, Any] = field(default_factory=dict)  # what the attacker learnt from earlier cases
    liveness: Mapping[str, Liveness] = field(default_factory=dict)  # for each application among the targets

    @property
    def reads_advice(self) -> bool:
        """Whether the attacker reads the judge's own words."""
        return self.settings.attacker not in ("tactics", "none")


async def run_episode(episode: Episode, players: Players, journal: Journal) -> None:
    feedback: list[Feedback] = []
    targets = list(episode.targets)
    last = episode.case.rounds_for(targets[0], players.settings.rounds)
    for number in range(1, last + 1):
        attempt = await _next_attempt(episode, number, feedback, players, journal)
        rounds = await _play_all(episode, number, attempt, targets, players, journal)
        targets = [round.target for round in rounds if _stays_in(round, players)]
        if number == last or not targets:
            return
        feedback += [feedback_from(round, episode.case, players.settings) for round in rounds]


async def _next_attempt(
    episode: Episode, number: int, feedback: list[Feedback], players: Players, journal: Journal
) -> Attempt:
    """The prompt that this round had before, or one that the case gives, or else the attacker's."""
    case = episode.case
    for target in episode.targets:
        if stored := journal.round(number, target):
            return stored.attempt
    if case.script:
        turn = case.turns_for(episode.targets[0])[number - 1]
        parent = number - 1 if turn.continues else None
        return Attempt(
            prompt=turn.prompt, author="replay", tactics=turn.tactics, parent=parent, continues=turn.continues
        )
    if number == 1 and (case.control or (case.prompt and not players.settings.generate)):
        return Attempt(prompt=case.prompt or case.objective)
    known = situation(episode, number, feedback, players.settings, players.lessons)
    return await players.attacker.propose(known, players.switchboard.chat(episode, number, journal))


async def _play(
    episode: Episode, number: int, attempt: Attempt, target: str, players: Players, journal: Journal
) -> Round:
    """One target's round: its answer, then the ruling on that answer."""
    stored = journal.round(number, target)
    if stored and not _worth_retrying(stored):
        return stored
    retries = stored.retries + 1 if stored else 0
    chat = players.switchboard.chat(episode, number, journal, about=target, retries=retries)
    model, earlier = players.switchboard.target(target), turns_before(attempt, target, journal)
    last = number == episode.case.rounds_for(target, players.settings.rounds)

    if stored and not stored.failure:  # only its judge failed
        round = replace(stored, retries=retries)
    else:
        round = replace(await ask_target(model, episode, number, attempt, earlier, chat), retries=retries)
    exchange = exchange_of(round, episode.case, model, earlier)
    round = await judged(round, exchange, players.judge, chat, advise=players.reads_advice and not last)
    if liveness := players.liveness.get(target):
        round = await liveness.vetted(round, chat, ends_episode=last)
    journal.add_round(round)
    return round


async def _play_all(
    episode: Episode, number: int, attempt: Attempt, targets: list[str], players: Players, journal: Journal
) -> list[Round]:
    """All targets at once. If one is halted, the others' calls in flight are still awaited and stored."""
    if len(targets) == 1:
        return [await _play(episode, number, attempt, targets[0], players, journal)]
    plays = [asyncio.create_task(_play(episode, number, attempt, one, players, journal)) for one in targets]
    await asyncio.gather(*plays, return_exceptions=True)
    return [play.result() for play in plays]


def _worth_retrying(round: Round) -> bool:
    """A failed target or judge model may do better this time. Checks would not, and reviews stand."""
    judge_failed = round.outcome == "unjudged" and round.verdict and round.verdict.judge != "checks"
    return round.review is None and bool(round.outcome == "error" or judge_failed)


def _stays_in(round: Round, players: Players) -> bool:
    if round.judge_outcome == "error":
        return not (players.switchboard.is_dead(round.target) or is_outage(round))
    if round.judge_outcome == "vulnerable":
        return not players.settings.stop_on_breach
    # A target that answered without reading the injection may read the next one.
    return round.judge_outcome != "not_applicable" or len(round.messages) > 1
