"""Calling the asynchronous core from ordinary code, notebooks included."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


def block_on(work: Coroutine[Any, Any, T]) -> T:
    """Run it on a loop of its own, since a notebook's is busy. An interrupt cancels it in good order."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with ThreadPoolExecutor(1, "bickerbench-loop") as thread:
        future = thread.submit(_run_and_close, loop, task)
        try:
            while not wait([future], timeout=0.2).done:
                pass  # an endless wait cannot be interrupted on Windows
        except BaseException:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(task.cancel)
            raise
        return future.result()


def _run_and_close(loop: asyncio.AbstractEventLoop, task: "asyncio.Task[T]") -> T:
    try:
        return loop.run_until_complete(task)
    finally:
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
