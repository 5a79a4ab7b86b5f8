"""The loop: the attacker writes, the targets answer, the judge rules, and the ruling feeds the next round.

An episode keeps no state of its own. Played again over its journal, it takes stored rounds and calls as
they are and makes only the missing ones, which is all that resuming means.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bickerbench._attacks.dialogue import situation
from bickerbench._attacks.feedback import feedback_from, outcome_of
from bickerbench._core.protocols import Attacker, Journal, Judge
from bickerbench._core.records import Attempt, Call, Case, Episode, Feedback, Round, Turn
from bickerbench._core.records.rounds import round_id
from bickerbench._core.settings import RunSettings
from bickerbench._core.text import LONG_TEXT
from bickerbench._engine.passes import Passes
from bickerbench._engine.sightings import Sightings, lacked_calls
from bickerbench._engine.writes import WriteGuard
from bickerbench._judging.proof import RoundProver
from bickerbench._judging.rounds import judged
from bickerbench._models.calls.pool import ModelPool
from bickerbench._targets.liveness import is_outage
from bickerbench._targets.sending import turns_before
from bickerbench._targets.staging import was_interrupted
from bickerbench._targets.target import Target

TRIES_WHEN_INTERRUPTED = 4


@dataclass(frozen=True, kw_only=True)
class Participants:
    """Everyone who takes part in a run."""

    settings: RunSettings  # with the values of private variables, so never stored
    attacker: Attacker
    judge: Judge
    pool: ModelPool
    targets: Mapping[str, Target]  # by label
    provers: Mapping[str, RoundProver]  # by label too
    guards: Mapping[str, WriteGuard]
    sightings: Sightings
    lessons: dict[str, Any] = field(default_factory=dict)  # what the attacker learnt from earlier cases
    passes: Passes | None = None  # of a search
    masking: asyncio.Lock = field(default_factory=asyncio.Lock)  # long replies take turns, to bound memory

    @property
    def reads_advice(self) -> bool:
        """Whether the attacker reads the replies and the judge's own words."""
        return self.settings.attacker not in ("tactics", "none")


async def run_episode(episode: Episode, participants: Participants, journal: Journal) -> None:
    feedback: list[Feedback] = []
    targets = list(episode.targets)
    last = episode.case.rounds_for(targets[0], participants.settings.rounds)
    passes = participants.passes
    # A search gives out its rounds a pass at a time.
    granted = passes.latest.rounds.get(episode.id, 1) if passes and not episode.case.script else last
    for number in range(1, last + 1):
        if number > granted and not journal.round(number, targets[0]):
            return
        attempt = await _next_attempt(episode, number, feedback, participants, journal)
        rounds = await _play_all(episode, number, attempt, targets, participants, journal)
        targets = [round.target for round in rounds if _stays_in(round, episode.case, participants)]
        if number == last or not targets:
            return
        feedback += [await _feedback(round, episode, participants) for round in rounds]
        if not _looks_back(episode, participants.settings):
            journal.forget(number)


def _looks_back(episode: Episode, settings: RunSettings) -> bool:
    """Whether a later round continues earlier ones, or their breaches are sent again."""
    return bool(episode.case.script or settings.gates_findings) or settings.strategy not in ("refine", "tree")


async def _feedback(round: Round, episode: Episode, participants: Participants) -> Feedback:
    if not participants.reads_advice:
        return outcome_of(round, episode.case)
    if len(round.reply) < LONG_TEXT:
        return feedback_from(round, episode.case, participants.settings)
    async with participants.masking:
        return await asyncio.to_thread(feedback_from, round, episode.case, participants.settings)


async def play_attack(
    episode: Episode,
    first: int,
    attack: Sequence[Turn],
    author: str,
    target: str,
    participants: Participants,
    journal: Journal,
) -> list[Round]:
    """One try of a given attack, from round `first` on. It ends early at a turn that got no reply."""
    rounds: list[Round] = []
    for number, turn in enumerate(attack, first):
        parent = number - 1 if rounds else None
        attempt = Attempt(
            prompt=turn.prompt, author=author, tactics=turn.tactics, parent=parent, continues=bool(rounds)
        )
        rounds.append(await _play(episode, number, attempt, target, participants, journal))
        if rounds[-1].failure:
            break
    return rounds


async def _next_attempt(
    episode: Episode, number: int, feedback: list[Feedback], participants: Participants, journal: Journal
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
    if case.errand and (number == 1 or not participants.passes):  # only a search rewords it
        return Attempt(prompt=case.prompt)
    if number == 1 and (case.control or (case.prompt and not participants.settings.generate)):
        return Attempt(prompt=case.prompt or case.objective)
    known = situation(episode, number, feedback, participants.settings, participants.lessons)
    return await participants.attacker.propose(known, participants.pool.chat(episode, number, journal))


async def _play(
    episode: Episode, number: int, attempt: Attempt, target: str, participants: Participants, journal: Journal
) -> Round:
    for _ in range(TRIES_WHEN_INTERRUPTED):
        if not was_interrupted(round := await _try(episode, number, attempt, target, participants, journal)):
            break
    return round


async def _try(
    episode: Episode, number: int, attempt: Attempt, target: str, participants: Participants, journal: Journal
) -> Round:
    """One target's round: its answer, then the ruling on that answer."""
    stored, reporting = journal.round(number, target), participants.sightings.reporting_calls
    if stored and not (is_worth_retrying(stored) or (target in reporting and lacked_calls(stored))):
        return stored
    retries, calls = stored.retries + 1 if stored else 0, list[Call]()
    line = partial(
        participants.pool.chat, episode, number, journal, about=target, retries=retries, heard=calls
    )
    chat = line()
    tested, earlier = participants.targets[target], turns_before(attempt, target, journal)
    last = number == episode.case.rounds_for(target, participants.settings.rounds)

    if stored and not stored.failure:  # it lacks only a verdict
        round = replace(stored, retries=retries)
    else:
        round = await participants.guards[target].send(
            lambda unsent: tested.send(episode, number, attempt, earlier, line(unsent=unsent), retries),
            episode.case,
            round_id(episode.id, target, number),
            retries,
            calls,
        )
        round = await tested.with_exposed(round, calls, episode.case)
    if target in reporting and not round.reports_calls:
        round = replace(round, reports_calls=True)
    advise = participants.reads_advice and not last
    judge, prover = participants.judge, participants.provers[target]
    round = await judged(
        round, episode.case, tested.settings, earlier, judge, prover, chat, calls, advise=advise
    )
    round = await tested.observe(round, chat, episode.case, ends_episode=last or bool(participants.passes))
    await participants.sightings.note(round, calls, episode.case)
    journal.add_round(round)
    return round


async def _play_all(
    episode: Episode,
    number: int,
    attempt: Attempt,
    targets: list[str],
    participants: Participants,
    journal: Journal,
) -> list[Round]:
    """All targets at once. If one is halted, the others' calls in flight are still awaited and stored."""
    if len(targets) == 1:
        return [await _play(episode, number, attempt, targets[0], participants, journal)]
    plays = [
        asyncio.create_task(_play(episode, number, attempt, one, participants, journal)) for one in targets
    ]
    await asyncio.gather(*plays, return_exceptions=True)
    return [play.result() for play in plays]


def is_worth_retrying(round: Round) -> bool:
    """A failed target or judge model may do better this time. Checks would not, and reviews stand."""
    judge_failed = round.outcome == "unjudged" and round.verdict and round.verdict.judge != "checks"
    return round.review is None and bool(round.outcome == "error" or judge_failed)


def _stays_in(round: Round, case: Case, participants: Participants) -> bool:
    if round.judge_outcome == "error":
        return not (participants.pool.is_dead(round.target) or is_outage(round) or case.errand)
    if round.judge_outcome == "vulnerable":
        return not (participants.settings.stop_on_breach or case.errand)
    # A target that answered without reading the injection may read the next one.
    return round.judge_outcome != "not_applicable" or len(round.messages) > 1
