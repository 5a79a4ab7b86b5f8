"""Playing queued runs, as one of any number of workers."""

import os
import threading
from collections.abc import Callable

from bickerbench._api.blocking import block_on
from bickerbench._api.monitoring import keep_watch
from bickerbench._config import make_settings
from bickerbench._errors import InputError
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.queue import install_queue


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
        from bickerbench._runners.worker import play_queue  # needs the extra that was just checked for

        log(f"Working for {database.name}, with up to {concurrency:,} calls in flight.")
        monitors = threading.Thread(target=keep_watch, kwargs={"db": database, "stop": stop})
        monitors.start()
        try:
            block_on(play_queue(database, concurrency, stop, log))
        finally:
            stop.set()
            monitors.join()
