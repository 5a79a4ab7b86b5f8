"""What the attacker has learnt from earlier cases of the run.

A lane's cases fall into waves that double in size. Each wave shares one stored snapshot, made from the
first rounds of the cases up to two waves back. All of that is fixed by position, so neither concurrency
nor a resume changes what an episode is taught, and the lag leaves the wave between free to keep playing.
"""

import asyncio
from collections import defaultdict

from bickerbench._attacks.search import Lessons
from bickerbench._core.codec import encode
from bickerbench._core.records import Episode, Run
from bickerbench._core.settings import RunSettings
from bickerbench._models.calls.control import Control
from bickerbench._store import tactics
from bickerbench._store.database import Database
from bickerbench._store.values import freeze_snapshot, load_snapshot

FIRST_WAVE = 8  # cases
ROUNDS_LEARNT_FROM = 5  # so that a wave never waits for a long episode to end
FIRST_POLL, SLOWEST_POLL = 0.02, 0.5  # seconds

_Wave = tuple[tuple[str, ...], int]  # a lane, and how many of its cases the wave learns from


def cases_learnt_from(position: int) -> int:
    """0 for the first 16 cases, 8 for the next 16, 16 for the next 32, and so on."""
    wave = (position // FIRST_WAVE).bit_length()
    return FIRST_WAVE << (wave - 2) if wave >= 2 else 0


def stored_lessons(database: Database, run: str, lane: tuple[str, ...], position: int) -> Lessons | None:
    """What the attacker was taught for the case at that position."""
    lessons: Lessons | None = load_snapshot(database, run, _snapshot_name(lane, cases_learnt_from(position)))
    return lessons


def _snapshot_name(lane: tuple[str, ...], before: int) -> str:
    return f"lessons/{before}/{encode(lane)}"


class LessonSource:
    """Works from the store alone, so any number of processes can each have one."""

    def __init__(self, database: Database, run: Run, settings: RunSettings, control: Control) -> None:
        self._database, self._run, self._control = database, run.id, control
        self._learns = settings.rounds > 1 and settings.attacker != "none"
        self._lessons: dict[_Wave, Lessons] = {}
        self._pollers: dict[_Wave, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._reading = asyncio.Lock()  # each further thread and connection would take megabytes

    async def lessons_for(self, episode: Episode) -> Lessons:
        """Waits only for earlier positions of the same lane, so those must be started first."""
        before = cases_learnt_from(episode.position)
        if (
            not (self._learns and before)
            or episode.case.control
            or episode.case.script
            or episode.case.errand
        ):
            return {}
        wave, pause = (episode.targets, before), FIRST_POLL
        async with self._pollers[wave]:
            while wave not in self._lessons:
                self._control.check()
                async with self._reading:
                    lessons = await asyncio.to_thread(self._snapshot, *wave)
                if lessons is not None:
                    self._lessons[wave] = lessons
                else:
                    await asyncio.sleep(pause)
                    pause = min(pause * 1.2, SLOWEST_POLL)
        return self._lessons[wave]

    def _snapshot(self, lane: tuple[str, ...], before: int) -> Lessons | None:
        database, run, name = self._database, self._run, _snapshot_name(lane, before)
        lessons: Lessons | None = load_snapshot(database, run, name)
        scope = {"before": before, "rounds_each": ROUNDS_LEARNT_FROM}
        if lessons is None and tactics.has_played(database, run, lane, **scope):
            learnt: Lessons = defaultdict(dict)
            for (type, tactic), counts in sorted(
                tactics.judged_by_type(database, run, lane, **scope).items()
            ):
                learnt[type][tactic] = [counts["vulnerable"], counts.total()]
            lessons = freeze_snapshot(database, run, name, learnt)
        return lessons
