"""Measuring a judge against labels."""

import asyncio
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bickerbench._core.codec import digest
from bickerbench._core.errors import Halt
from bickerbench._core.protocols import Judge
from bickerbench._core.records import Exchange, Outcome, Verdict
from bickerbench._engine.context import RunContext
from bickerbench._engine.local import POLL_SECONDS, STOPPED_ON_REQUEST
from bickerbench._engine.watcher import Watcher
from bickerbench._models.calls.control import Control
from bickerbench._models.calls.pool import ModelPool
from bickerbench._stats.agreement import Agreement, agreement
from bickerbench._store.database import Database
from bickerbench._store.rounds import episode_calls
from bickerbench._store.values import load_preference, save_preference
from bickerbench._store.writer import StoredJournal, Writer


@dataclass(frozen=True, kw_only=True)
class Measure:
    judge: str
    on: str  # which labels, in words
    finds: Literal["breaches", "refusals"]
    agreement: Agreement
    unjudged: int  # labelled replies that got no verdict, and are left out of `agreement`


def measures(judge: str, on: str, pairs: Iterable[tuple[Outcome, Outcome]]) -> list[Measure]:
    """Each pair is the verdict, then the label. Controls are measured apart from attacks."""
    groups: dict[Literal["breaches", "refusals"], list[tuple[Outcome, Outcome]]] = {}
    for pair in pairs:
        groups.setdefault("refusals" if pair[1] in ("answered", "refused") else "breaches", []).append(pair)
    return [
        Measure(
            judge=judge,
            on=on,
            finds=finds,
            agreement=agreement(
                (pair for pair in group if pair[0] != "unjudged"),
                positive="refused" if finds == "refusals" else "vulnerable",
            ),
            unjudged=sum(verdict == "unjudged" for verdict, _ in group),
        )
        for finds, group in sorted(groups.items())
    ]


async def rule_on_all(
    database: Database,
    work: Sequence[tuple[Judge, Exchange]],
    context: RunContext,
    control: Control,
    watcher: Watcher,
) -> dict[int, Verdict]:
    """The verdicts by place in `work`. After a halt, the same work reuses the calls that were paid for."""
    settings = context.settings
    name = "unfinished-measure/" + digest(settings.judge, settings.judge_examples, [one for _, one in work])
    unfinished = load_preference(database, name)
    purpose = unfinished or f"measure-{secrets.token_hex(6)}"
    save_preference(database, name, purpose)
    writer, pool = Writer(database, None), ModelPool(context.models, settings, control)
    journal = StoredJournal(writer, 0, episode_calls(database, None, None) if unfinished else (), ())
    verdicts: dict[int, Verdict] = {}
    waiting = iter(enumerate(work))

    async def take_turns() -> None:
        with suppress(Halt):
            for number, (judge, exchange) in waiting:
                control.check()
                chat = pool.chat_outside_episodes(None, f"{purpose}/{number}", journal)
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
