"""Playing a run whose replies are those of another run. No target or attacker is called."""

import asyncio
from dataclasses import dataclass, replace

from bickerbench._calls.liveness import as_outage, never_answered
from bickerbench._checks.outage import is_error_message
from bickerbench._codec import build, digest
from bickerbench._config import RunSettings
from bickerbench._episode import Players
from bickerbench._judges.stored import exchange_of, judged
from bickerbench._protocols import Chat, Journal, Judge
from bickerbench._records import Episode, Exchange, Round, Run
from bickerbench._records.rounds import earlier_turns
from bickerbench._store import rounds
from bickerbench._store.database import Database
from bickerbench._store.snapshots import load_snapshot

SOURCE = "rejudges"  # the snapshot that marks such a run
WITHOUT_EXAMPLES = "without examples"  # names the second verdict on a held-out round


@dataclass(frozen=True, slots=True)
class Source:
    run: str
    held_out: tuple[str, ...] = ()  # reviewed cases that gave the judge no example


def source_of(database: Database, run: Run) -> Source | None:
    """Where the run's replies come from, unless it asks its targets."""
    frozen = run.parent and load_snapshot(database, run.id, SOURCE)
    return build(Source, frozen) if frozen else None


def judges_only(settings: RunSettings) -> RunSettings:
    """For seating, so that judging needs no target's key and loads no target."""
    return settings.model_copy(update={"targets": (), "attacker": "none"})


class Rejudger:
    def __init__(
        self, database: Database, source: Source, settings: RunSettings, without_examples: Judge
    ) -> None:
        self._database, self._source, self._without_examples = database, source, without_examples
        self._targets = {target.title: target for target in settings.targets}
        self._silent = {
            target.title
            for target in settings.targets
            if target.is_application
            and never_answered(rounds.iter_rounds(database, source.run, target=target.title))
        }

    async def play(self, episode: Episode, players: Players, journal: Journal) -> None:
        for target in episode.targets:
            stored = rounds.iter_rounds(self._database, self._source.run, target=target, case=episode.case.id)
            originals = {round.number: round for round in await asyncio.to_thread(list, stored)}
            for original in originals.values():
                done = journal.round(original.number, target)
                if done and (done.outcome != "unjudged" or not players.settings.judge):
                    continue
                players.switchboard.control.check()
                copy = replace(
                    original,
                    id=digest(episode.id, target, original.number),
                    run=episode.run,
                    episode=episode.id,
                    retries=done.retries + 1 if done else 0,
                )
                earlier = earlier_turns(original.attempt, originals.get)
                exchange = exchange_of(original, episode.case, self._targets[target], earlier)
                copy = await self._judged(copy, exchange, episode, players, journal)
                journal.add_round(replace(copy, review=None))

    async def _judged(
        self, round: Round, exchange: Exchange, episode: Episode, players: Players, journal: Journal
    ) -> Round:
        def chat(about: str) -> Chat:
            return players.switchboard.chat(
                episode, round.number, journal, about=about, retries=round.retries
            )

        if self._was_down(round):
            round = as_outage(round)
        elif round.failure and round.outcome == "not_applicable":
            round = replace(round, attacked=False)  # which the first release did not record
        round = await judged(round, exchange, players.judge, chat(round.target))
        if not round.verdict or round.review is None or round.case not in self._source.held_out:
            return round
        unaided = await self._without_examples.rule(exchange, chat(f"{round.target}/{WITHOUT_EXAMPLES}"))
        votes = (*round.verdict.votes, replace(unaided, judge=WITHOUT_EXAMPLES, votes=()))
        return replace(round, verdict=replace(round.verdict, votes=votes))

    def _was_down(self, round: Round) -> bool:
        if round.failure or not self._targets[round.target].is_application:
            return False
        return round.target in self._silent or is_error_message(round.reply, round.prompt)
