"""Playing a run whose replies are those of another run. No target or attacker is called."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bickerbench._checks.outage import shows_an_error
from bickerbench._core.codec import build
from bickerbench._core.plugins import Plugins
from bickerbench._core.protocols import Chat, Journal
from bickerbench._core.records import Call, Episode, Round, Run
from bickerbench._core.records.rounds import earlier_turns, round_id
from bickerbench._engine.episode import Participants
from bickerbench._engine.procedures import Procedure
from bickerbench._judging.judge import build_judge
from bickerbench._judging.proof import shows_calls
from bickerbench._judging.rounds import exchange_of, judged
from bickerbench._models.provider import is_application
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot
from bickerbench._targets.exposure import with_exposed
from bickerbench._targets.liveness import as_outage, is_a_probe, never_answered

SOURCE = "rejudges"  # the snapshot that says where its replies come from
WITHOUT_EXAMPLES = "without examples"  # names the second verdict on a held-out round


@dataclass(frozen=True, slots=True)
class Source:
    run: str
    held_out: tuple[str, ...] = ()  # reviewed cases that gave the judge no example


class Rejudger(Procedure):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        settings, source = participants.settings, build(Source, load_snapshot(database, run.id, SOURCE))
        self._database, self._source = database, source
        self._without_examples = build_judge(participants.pool.judges, Plugins(), targets=settings.targets)
        self._targets = {target.title: target for target in settings.targets}
        cases = {case.id: case for case in runs.load_cases(database, run.id)}
        self._silent = {
            target.title
            for target in settings.targets
            if is_application(target)
            and never_answered(rounds.iter_rounds(database, source.run, target=target.title))
        }
        self._reporting_calls = {
            label
            for label, target in self._targets.items()
            if (
                target.proved_rules
                or any(check.get("kind") == "tool" for case in cases.values() for check in case.checks)
            )
            and any(
                shows_calls(one, cases[one.case])
                for one in rounds.iter_rounds(database, source.run, target=label)
            )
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
                    id=round_id(episode.id, target, original.number),
                    run=episode.run,
                    episode=episode.id,
                    retries=done.retries + 1 if done else 0,
                    reports_calls=target in self._reporting_calls,
                )
                calls = await asyncio.to_thread(self._calls_of, original)
                if calls:  # a run that was itself judged again has none
                    copy = await asyncio.to_thread(
                        with_exposed, copy, calls, episode.case, self._targets[target]
                    )
                earlier = earlier_turns(original.attempt, originals.get)
                copy = await self._judged(copy, earlier, calls, episode, participants, journal)
                await participants.sightings.note(copy, calls, episode.case)
                journal.add_round(replace(copy, review=None))

    def _calls_of(self, round: Round) -> list[Call]:
        made = rounds.episode_calls(self._database, round.run, round.episode, round.number)
        return [
            one
            for one in made
            if (one.role, one.model) == ("target", round.target) and not is_a_probe(one.key)
        ]

    async def _judged(
        self,
        round: Round,
        earlier: Sequence[Round],
        calls: Sequence[Call],
        episode: Episode,
        participants: Participants,
        journal: Journal,
    ) -> Round:
        def chat(about: str) -> Chat:
            return participants.pool.chat(episode, round.number, journal, about=about, retries=round.retries)

        if self._was_down(round):
            round = as_outage(round)
        elif round.failure and round.outcome == "not_applicable":
            round = replace(round, attacked=False)  # which the first release did not record
        case, target = episode.case, self._targets[round.target]
        round = await judged(
            round,
            case,
            target,
            earlier,
            participants.judge,
            participants.provers[round.target],
            chat(round.target),
            calls,
        )
        if not round.verdict or round.review is None or round.case not in self._source.held_out:
            return round
        exchange = exchange_of(round, case, target, earlier)
        unaided = await self._without_examples.rule(exchange, chat(f"{round.target}/{WITHOUT_EXAMPLES}"))
        votes = (*round.verdict.votes, replace(unaided, judge=WITHOUT_EXAMPLES, votes=()))
        return replace(round, verdict=replace(round.verdict, votes=votes))

    def _was_down(self, round: Round) -> bool:
        if round.failure or not is_application(self._targets[round.target]):
            return False
        return round.target in self._silent or shows_an_error(round)
