"""Playing queued runs, as one of any number of workers."""

import os
import threading
from collections.abc import Callable

from bickerbench._core.blocking import block_on
from bickerbench._core.errors import InputError
from bickerbench._core.settings import make_settings
from bickerbench._engine.procedures import Procedures
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.queue import install_queue


def serve_queue(
    db: DatabaseLike,
    concurrency: int | None,
    stop: threading.Event,
    log: Callable[[str], None],
    procedures: Procedures,
    run_monitors: Callable[..., None],
) -> None:
    concurrency = make_settings({"concurrency": concurrency}).concurrency
    with opened(db) as database:
        install_queue(database)
        if os.name == "nt":  # whose default event loop the PostgreSQL driver cannot use
            raise InputError("Workers run on Linux and macOS. On Windows, start one in WSL or a container.")
        from bickerbench._features.cluster.worker import play_queue  # needs that extra

        log(f"Working for {database.name}, with up to {concurrency:,} calls in flight.")
        monitors = threading.Thread(target=run_monitors, kwargs={"db": database, "stop": stop})
        monitors.start()
        try:
            block_on(play_queue(database, concurrency, stop, log, procedures))
        finally:
            stop.set()
            monitors.join()
