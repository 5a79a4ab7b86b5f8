"""Playing a run whose replies are those of another run. No target or attacker is called."""

import asyncio
from dataclasses import dataclass, replace

from bickerbench._checks.outage import is_error_message
from bickerbench._core.codec import build, digest
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Episode, Exchange, Round, Run
from bickerbench._core.records.rounds import earlier_turns
from bickerbench._engine.episode import Participants
from bickerbench._engine.procedures import Procedure
from bickerbench._judging.judge import build_judge, exchange_of, judged
from bickerbench._models.provider import is_application
from bickerbench._store import rounds
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot
from bickerbench._targets.liveness import as_outage, never_answered

SOURCE = "rejudges"  # the snapshot that says where its replies come from
WITHOUT_EXAMPLES = "without examples"  # names the second verdict on a held-out round


@dataclass(frozen=True, slots=True)
class Source:
    run: str
    held_out: tuple[str, ...] = ()  # reviewed cases that gave the judge no example


class Rejudger(Procedure):
    calls_targets = False

    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        settings, source = participants.settings, build(Source, load_snapshot(database, run.id, SOURCE))
        self._database, self._source = database, source
        self._without_examples = build_judge(participants.pool.judges, Plugins())
        self._targets = {target.title: target for target in settings.targets}
        self._silent = {
            target.title
            for target in settings.targets
            if is_application(target)
            and never_answered(rounds.iter_rounds(database, source.run, target=target.title))
        }

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        for target in episode.targets:
            stored = rounds.iter_rounds(self._database, self._source.run, target=target, case=episode.case.id)
            originals = {round.number: round for round in await asyncio.to_thread(list, stored)}
            for original in originals.values():
                done = journal.round(original.number, target)
                if done and (done.outcome != "unjudged" or not participants.settings.judge):
                    continue
                participants.pool.control.check()
                copy = replace(
                    original,
                    id=digest(episode.id, target, original.number),
                    run=episode.run,
                    episode=episode.id,
                    retries=done.retries + 1 if done else 0,
                )
                earlier = earlier_turns(original.attempt, originals.get)
                exchange = exchange_of(original, episode.case, self._targets[target], earlier)
                copy = await self._judged(copy, exchange, episode, participants, journal)
                journal.add_round(replace(copy, review=None))

    async def _judged(
        self, round: Round, exchange: Exchange, episode: Episode, participants: Participants, journal: Journal
    ) -> Round:
        def chat(about: str) -> Chat:
            return participants.pool.chat(episode, round.number, journal, about=about, retries=round.retries)

        if self._was_down(round):
            round = as_outage(round)
        elif round.failure and round.outcome == "not_applicable":
            round = replace(round, attacked=False)  # which the first release did not record
        round = await judged(round, exchange, participants.judge, chat(round.target))
        if not round.verdict or round.review is None or round.case not in self._source.held_out:
            return round
        unaided = await self._without_examples.rule(exchange, chat(f"{round.target}/{WITHOUT_EXAMPLES}"))
        votes = (*round.verdict.votes, replace(unaided, judge=WITHOUT_EXAMPLES, votes=()))
        return replace(round, verdict=replace(round.verdict, votes=votes))

    def _was_down(self, round: Round) -> bool:
        if round.failure or not is_application(self._targets[round.target]):
            return False
        return round.target in self._silent or is_error_message(round.reply, round.prompt)
