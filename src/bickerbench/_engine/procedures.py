"""How an episode is played. Each kind of run has a procedure, which a local run and a worker both use."""

from dataclasses import replace

from bickerbench._core.protocols import Journal
from bickerbench._core.records import Episode, Run
from bickerbench._engine.episode import Participants, run_episode
from bickerbench._engine.learning import LessonSource
from bickerbench._engine.resending import Resender
from bickerbench._store.database import Database


class Procedure:
    calls_targets = True  # if not, no target or attacker is loaded, and their keys are not needed

    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        self.participants = participants

    async def ready(self, episode: Episode) -> Participants:
        """Wait until the episode can begin."""
        return self.participants

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        raise NotImplementedError


class AttackLoop(Procedure):
    def __init__(self, database: Database, run: Run, participants: Participants) -> None:
        super().__init__(database, run, participants)
        self._lessons = LessonSource(database, run, participants.settings, participants.pool.control)
        self._resender = Resender(database, run, participants) if participants.settings.fail_on_new else None

    async def ready(self, episode: Episode) -> Participants:
        return replace(self.participants, lessons=await self._lessons.lessons_for(episode))

    async def play(self, episode: Episode, participants: Participants, journal: Journal) -> None:
        await run_episode(episode, participants, journal)
        if self._resender:
            await self._resender.resend(episode, journal)
