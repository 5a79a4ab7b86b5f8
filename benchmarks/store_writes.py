"""The CPU that storing one call and its round takes in SQLite: python -m benchmarks.store_writes [CALLS]"""

import asyncio
import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import bickerbench as bb
from bickerbench._core.codec import digest
from bickerbench._store import runs
from bickerbench._store.database import opened
from bickerbench._store.writer import Writer
from tests.support.chat_server import ChatServer
from tests.support.cluster import secret_cases


async def store(database, concurrency, count):
    """Copies of a real call and round, in episodes of ten, with nothing to wait for but the store."""
    summary = bb.run(db=database, target="openai:a", cases=secret_cases(1), rounds=1)
    [round] = bb.rounds(db=database)
    [call] = bb.calls(round.id, db=database)
    writer = Writer(database, summary.run, runs.claim_run(database, summary.run, summary.settings))
    work = [[] for _ in range(concurrency)]
    for n in range(count):
        episode, number = digest(n // 10), n % 10 + 1
        made = replace(call, episode=episode, round=number, key=f"{episode}/{number}/target/openai:a/")
        work[n // 10 % concurrency].append(
            (made, replace(round, id=digest(n), episode=episode, number=number), n // 10)
        )

    async def play(share):
        for made, played, position in share:
            await writer.add_call(made)
            writer.add_round(played, position)

    started = time.process_time()
    await asyncio.gather(*map(play, work))
    await writer.close()
    return (time.process_time() - started) / count


def main():
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    os.environ["OPENAI_BASE_URL"] = ChatServer().url
    for concurrency in (8, 64):
        with tempfile.TemporaryDirectory() as folder, opened(Path(folder, "runs.db")) as database:
            seconds = asyncio.run(store(database, concurrency, count))
        print(f"{concurrency} calls in flight: {1000 * seconds:.2f} ms of CPU a call")


if __name__ == "__main__":
    main()
