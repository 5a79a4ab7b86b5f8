"""Playing queued runs, as one of any number of workers."""

import os
import threading
from collections.abc import Callable

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError
from bickerbench._core.settings import make_settings
from bickerbench._features.cluster.queue import install_queue
from bickerbench._features.monitoring.api import run_monitors
from bickerbench._store.database import DatabaseLike, opened


def work(
    *,
    db: DatabaseLike = None,
    concurrency: int | None = None,
    stop: threading.Event | None = None,
    log: Callable[[str], None] = lambda line: None,
) -> None:
    """Play queued episodes and due monitors until `stop` is set. `concurrency` caps calls in flight here."""
    concurrency = make_settings({"concurrency": concurrency}).concurrency
    stop = stop or threading.Event()
    with opened(db) as database:
        install_queue(database)
        if os.name == "nt":  # whose default event loop the PostgreSQL driver cannot use
            raise InputError("Workers run on Linux and macOS. On Windows, start one in WSL or a container.")
        from bickerbench._features.cluster.worker import (
            play_queue,  # needs the extra that was just checked for
        )

        log(f"Working for {database.name}, with up to {concurrency:,} calls in flight.")
        monitors = threading.Thread(target=run_monitors, kwargs={"db": database, "stop": stop})
        monitors.start()
        try:
            block_on(play_queue(database, concurrency, stop, log))
        finally:
            stop.set()
            monitors.join()
