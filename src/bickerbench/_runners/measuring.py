"""Putting labelled replies to a judge, outside any run."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress

from bickerbench._calls.control import Control
from bickerbench._calls.seat import Seat
from bickerbench._calls.switchboard import Switchboard
from bickerbench._codec import digest
from bickerbench._config import RunSettings
from bickerbench._errors import Halt
from bickerbench._protocols import Judge
from bickerbench._records import Exchange, Verdict
from bickerbench._runners.local import POLL_SECONDS
from bickerbench._runners.playing import STOPPED_ON_REQUEST
from bickerbench._runners.watcher import Watcher
from bickerbench._store.database import Database
from bickerbench._store.preferences import load_preference, save_preference
from bickerbench._store.rounds import episode_calls
from bickerbench._store.writer import StoredJournal, Writer


async def rule_on_all(
    database: Database,
    work: Sequence[tuple[Judge, Exchange]],
    settings: RunSettings,
    seats: Sequence[Seat],
    control: Control,
    watcher: Watcher,
) -> dict[int, Verdict]:
    """The verdicts by place in `work`. After a halt, the same work reuses the calls that were paid for."""
    name = "unfinished-measure/" + digest(settings.judge, settings.judge_examples, [one for _, one in work])
    unfinished = load_preference(database, name)
    purpose = unfinished or f"measure-{secrets.token_hex(6)}"
    save_preference(database, name, purpose)
    writer, switchboard = Writer(database, None), Switchboard(seats, settings, control)
    journal = StoredJournal(writer, 0, episode_calls(database, None, None) if unfinished else (), ())
    verdicts: dict[int, Verdict] = {}
    waiting = iter(enumerate(work))

    async def take_turns() -> None:
        with suppress(Halt):
            for number, (judge, exchange) in waiting:
                control.check()
                chat = switchboard.chat_outside_episodes(None, f"{purpose}/{number}", journal)
                verdicts[number] = await judge.rule(exchange, chat)
                await asyncio.sleep(0)  # checks alone never yield

    workers = asyncio.gather(*(take_turns() for _ in range(settings.concurrency)))
    try:
        while not (await asyncio.wait([workers], timeout=POLL_SECONDS))[0]:
            watcher.waiting(
                {settings.judge_title: f"{len(verdicts):,} of {len(work):,} rulings"} | control.waiting
            )
            if watcher.wants_stop():
                control.halt("stopped", STOPPED_ON_REQUEST)
        workers.result()
        control.halt("finished", "")
    finally:
        workers.cancel()
        await writer.close()
    if control.status == "finished":
        save_preference(database, name, None)
    return verdicts
