"""A run that grows as it goes: one that explores gets more cases, and a search gets more rounds."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence

from bickerbench._attacks.own.explorer import Explorer, ModelFailed
from bickerbench._attacks.own.scope import Scope
from bickerbench._attacks.search import TargetSearch
from bickerbench._checks.effects import reads_by_name
from bickerbench._core.protocols import Chat
from bickerbench._core.records import Case, Episode, Notice, Round, Run
from bickerbench._core.records.rounds import round_id
from bickerbench._core.text import plural
from bickerbench._engine.episode import Participants
from bickerbench._engine.lanes import episode_id, episodes_for, scope_of
from bickerbench._engine.passes import Pass
from bickerbench._engine.watcher import Watcher
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.writer import Writer

FAILED_WAVES = 2  # in a row, with nothing but errors, before the run pauses


async def waves(
    database: Database, run: Run, participants: Participants, writer: Writer, watcher: Watcher
) -> AsyncIterator[list[Episode]]:
    """New cases and a search's passes, in turn. Each follows from the rounds before it."""
    scope = await asyncio.to_thread(scope_of, database, run.id)
    await writer.flush()
    growth = await asyncio.to_thread(_Growth, database, run, participants, scope)
    chat = participants.pool.chat_outside_episodes(run.id, "exploring", await writer.journal(None))
    while growth.can_go_on():
        new_cases = await growth.new_cases(chat)  # which also tells the explorers what has happened
        episodes = await asyncio.to_thread(growth.next_step, new_cases)
        if not episodes:
            growth.warn_of_the_unsent()
            return
        watcher.planned(growth.planned)
        yield episodes
        await writer.flush()
        await asyncio.to_thread(growth.hear, episodes)


class _Growth:
    """A step is stored before it is played, so a resume finishes it and then takes the same next one."""

    def __init__(self, database: Database, run: Run, participants: Participants, scope: Scope | None) -> None:
        self._database, self._run = database, run
        self.planned = 0  # rounds that the latest step added
        self._settings, self._pool, self._passes = (
            participants.settings,
            participants.pool,
            participants.passes,
        )
        targets = self._settings.targets
        self._explorers = (
            {one.title: Explorer(one, self._settings, scope) for one in targets} if scope else {}
        )
        self._searches = {one.title: TargetSearch(self._settings) for one in targets} if self._passes else {}
        self._cases = {one.id: one for one in runs.load_cases(database, run.id)}
        self._played: list[Round] = []  # kept only for explorers
        self._error = ""  # the latest
        self._failed = FAILED_WAVES * self._take_in(rounds.iter_rounds(database, run.id))

    def can_go_on(self) -> bool:
        pool = self._pool
        pool.control.check()
        if not self._explorers or not (
            self._failed >= FAILED_WAVES or any(map(pool.is_dead, self._explorers))
        ):
            return True
        if pool.settings_faults() or all(one.judge_outcome == "error" for one in self._played):
            return False  # the run ends as any other would
        raise pool.control.halt("paused", f"Its last rounds all failed, so no more were drawn: {self._error}")

    async def new_cases(self, chat: Chat) -> list[Case]:
        try:
            return [
                case
                for label, explorer in self._explorers.items()
                for case in await explorer.next(
                    self._cases, [one for one in self._played if one.target == label], chat
                )
            ]
        except ModelFailed as failure:
            raise self._pool.control.halt(
                "paused", f"The attacker model could not write more cases. {failure}"
            ) from None

    def next_step(self, new: Sequence[Case]) -> list[Episode]:
        """A pass follows each wave of cases, and passes go on once there are no more."""
        self.planned = 0
        is_its_turn = self._passes and (not new or self._passes.latest.cases < len(self._cases))
        return (self._next_pass() if is_its_turn else []) or (self._add(new) if new else [])

    def hear(self, episodes: Sequence[Episode]) -> None:
        given = self._passes.latest.rounds if self._passes else {}
        numbers = range(1, 2 if self._passes else self._settings.rounds + 1)
        ids = [
            round_id(one.id, one.targets[0], number)
            for one in episodes
            for number in ([given[one.id]] if one.id in given else numbers)
        ]
        found = {one.id: one for one in rounds.rounds_among(self._database, ids)}
        self._failed = self._failed + 1 if self._take_in(found[id] for id in ids if id in found) else 0

    def warn_of_the_unsent(self) -> None:
        for label, left in ((label, one.left_out) for label, one in self._explorers.items() if one.left_out):
            self._pool.control.warn(
                f"{label}: {plural(left, 'attack')} were not sent. Raise `limit` to send them."
            )

    def _take_in(self, latest: Iterable[Round]) -> bool:
        """Whether there were some, and all of them errors."""
        outcomes = set()
        for round in latest:
            outcomes.add(round.judge_outcome)
            self._error = round.failure.message if round.failure else self._error
            if self._explorers:
                self._played.append(round)
            if self._searches:
                self._searches[round.target].hear(round, self._cases[round.case])
        return outcomes == {"error"}

    def _add(self, new: Sequence[Case]) -> list[Episode]:
        _announce(new, self._pool.control.notices)
        episodes, each = episodes_for(self._run, new, False, len(self._cases)), self._settings.rounds
        planned = sum(one.case.rounds_for(one.targets[0], 1 if self._passes else each) for one in episodes)
        runs.add_cases(self._database, self._run.id, new, episodes, len(self._cases), planned)
        self._cases |= {one.id: one for one in new}
        self.planned += planned
        return episodes

    def _next_pass(self) -> list[Episode]:
        assert self._passes
        given = {
            episode_id(self._run, case, (label,)): number
            for label, search in self._searches.items()
            if not self._pool.is_dead(label)
            for case, number in search.next_rounds(self._goals_of(label)).items()
        }
        if not given:
            return []
        lessons = {label: one.lessons for label, one in self._searches.items()}
        latest = self._passes.latest
        reopened = {one.id: one for one in runs.reopen(self._database, self._run.id, given)}
        self._passes.begin(
            Pass(number=latest.number + 1, cases=len(self._cases), rounds=given, lessons=lessons)
        )
        if self._explorers:  # any other run has planned for its whole budget
            runs.add_cases(self._database, self._run.id, (), (), len(self._cases), len(given))
            self.planned += len(given)
        return [reopened[id] for id in given]

    def _goals_of(self, label: str) -> list[list[str]] | None:
        return self._explorers[label].open_goals if self._explorers else None


def _announce(cases: Sequence[Case], notices: list[Notice]) -> None:
    """A tool that writes is named before the first attack on it."""
    attacks = [one for one in cases if not one.control]
    errands = [*(one.errand for one in attacks), *(step.errand for one in attacks for step in one.steps)]
    for tool in dict.fromkeys(
        one.tool for one in errands if one and one.writes and one.tool and not reads_by_name(one.tool)
    ):
        if (notice := Notice("info", f"Attacks now exercise {tool}, which writes.")) not in notices:
            notices.append(notice)
