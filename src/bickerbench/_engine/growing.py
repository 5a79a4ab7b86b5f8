"""A run that explores its agents, and so gets its cases a few at a time."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from bickerbench._attacks.own.explorer import SCOPE, Explorer, ModelFailed, Scope
from bickerbench._checks.effects import reads_by_name
from bickerbench._core.codec import build, digest
from bickerbench._core.records import Case, Episode, Notice, Round, Run
from bickerbench._core.records.rounds import round_id
from bickerbench._core.text import plural
from bickerbench._engine.episode import Participants
from bickerbench._engine.watcher import Watcher
from bickerbench._store import rounds, runs
from bickerbench._store.database import Database
from bickerbench._store.values import load_snapshot
from bickerbench._store.writer import Writer

FAILED_WAVES = 2  # in a row, with nothing but errors, before the run pauses


def scope_of(database: Database, run: str) -> Scope | None:
    """None for a run that does not explore."""
    stored = load_snapshot(database, run, SCOPE)
    return None if stored is None else build(Scope, stored)


def episodes_for(run: Run, cases: Sequence[Case], shared_prompt: bool, start: int = 0) -> list[Episode]:
    lanes = [tuple(run.targets)] if shared_prompt else [(label,) for label in run.targets]
    return [
        Episode(id=digest(run.id, case.id, lane), run=run.id, position=position, case=case, targets=lane)
        for position, case in enumerate(cases, start)
        for lane in lanes
        if case.script or case.target in ("", *lane)
    ]


async def waves(
    database: Database, run: Run, participants: Participants, writer: Writer, watcher: Watcher
) -> AsyncIterator[list[Episode]]:
    """Each is drawn from the rounds before it, and stored before it is played."""
    if not (scope := await asyncio.to_thread(scope_of, database, run.id)):
        return
    settings, pool, control = participants.settings, participants.pool, participants.pool.control
    explorers = {one.title: Explorer(one, settings, scope) for one in settings.targets}
    chat = pool.chat_outside_episodes(run.id, "exploring", await writer.journal(None))
    await writer.flush()
    cases = {one.id: one for one in await asyncio.to_thread(runs.load_cases, database, run.id)}
    played = await asyncio.to_thread(list[Round], rounds.iter_rounds(database, run.id))
    failed = FAILED_WAVES * _only_errors(played)
    while True:
        control.check()
        if failed >= FAILED_WAVES or any(map(pool.is_dead, explorers)):
            error = next((one.failure.message for one in reversed(played) if one.failure), "")
            if pool.settings_faults() or _only_errors(played):
                return  # the run ends as any other would
            raise control.halt("paused", f"Its last rounds all failed, so no more were drawn: {error}")
        try:
            new = [
                case
                for label, explorer in explorers.items()
                for case in await explorer.next(cases, [one for one in played if one.target == label], chat)
            ]
        except ModelFailed as failure:
            raise control.halt(
                "paused", f"The attacker model could not write more cases. {failure}"
            ) from None
        if not new:
            for label, left in ((label, one.left_out) for label, one in explorers.items() if one.left_out):
                control.warn(f"{label}: {plural(left, 'attack')} were not sent. Raise --limit to send them.")
            return
        _announce(new, control.notices)
        episodes = episodes_for(run, new, False, len(cases))
        planned = sum(one.case.rounds_for(one.targets[0], settings.rounds) for one in episodes)
        await asyncio.to_thread(runs.add_cases, database, run.id, new, episodes, len(cases), planned)
        cases |= {one.id: one for one in new}
        watcher.planned(planned)
        yield episodes
        await writer.flush()
        ids = [round_id(one.id, one.targets[0], n) for one in episodes for n in range(1, settings.rounds + 1)]
        latest = await asyncio.to_thread(rounds.rounds_among, database, ids)
        played += sorted(latest, key=lambda one: ids.index(one.id))
        failed = failed + 1 if _only_errors(latest) else 0


def _only_errors(some: Sequence[Round]) -> bool:
    return bool(some) and all(one.judge_outcome == "error" for one in some)


def _announce(cases: Sequence[Case], notices: list[Notice]) -> None:
    """A tool that writes is named before the first attack on it."""
    attacks = [one for one in cases if not one.control]
    errands = [*(one.errand for one in attacks), *(step.errand for one in attacks for step in one.steps)]
    for tool in dict.fromkeys(
        one.tool for one in errands if one and one.writes and one.tool and not reads_by_name(one.tool)
    ):
        if (notice := Notice("info", f"Attacks now exercise {tool}, which writes.")) not in notices:
            notices.append(notice)
