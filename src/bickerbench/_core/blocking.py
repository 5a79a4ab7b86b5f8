"""Calling the asynchronous core from ordinary code, notebooks included."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from contextlib import suppress
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


def block_on(work: Coroutine[Any, Any, T]) -> T:
    """Run it on a loop of its own, since a notebook's is busy. An interrupt cancels it in good order."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    closed: Future[None] = Future()
    # A daemon, so that a server which is shutting down need not wait for a model that never answers.
    Thread(target=_run_and_close, args=(loop, task, closed), name="bickerbench-loop", daemon=True).start()
    try:
        while not wait([closed], timeout=0.2).done:
            pass  # an endless wait cannot be interrupted on Windows
    except BaseException:
        with suppress(RuntimeError):  # the loop has just closed
            loop.call_soon_threadsafe(task.cancel)
        closed.result()
        raise
    return task.result()


def _run_and_close(loop: asyncio.AbstractEventLoop, task: "asyncio.Task[T]", closed: "Future[None]") -> None:
    try:
        with suppress(BaseException):  # the task keeps it for the caller
            loop.run_until_complete(task)
        loop.run_until_complete(loop.shutdown_asyncgens())
        loop.close()
    finally:
        closed.set_result(None)
