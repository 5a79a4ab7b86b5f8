"""How an episode is played. Each kind of run has a procedure, which a local run and a worker both use."""

from collections.abc import Callable
from dataclasses import replace

from bickerbench._core.protocols import Journal
from bickerbench._core.records import Episode, Run
from bickerbench._engine.episode import Participants, run_episode
from bickerbench._engine.learning import LessonSource
from bickerbench._store.database import Database


class Procedure:
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        self.participants = participants

    async def ready(self, episode: Episode) -> Participants:
        """Wait until the episode can begin."""
        return self.participants

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        raise NotImplementedError


Procedures = Callable[[Run], type[Procedure]]  # a caller hands in those of its own kinds of run


class AttackLoop(Procedure):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        self._lessons = LessonSource(database, run, participants.settings, participants.pool.control)

    async def ready(self, episode: Episode) -> Participants:
        if passes := self.participants.passes:
            return replace(self.participants, lessons=passes.latest.lessons.get(episode.targets[0], {}))
        return replace(self.participants, lessons=await self._lessons.lessons_for(episode))

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        await run_episode(episode, participants, journal)
