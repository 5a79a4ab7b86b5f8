"""How a shared server is doing."""

from bickerbench._errors import StoreError
from bickerbench._store.database import DatabaseLike, opened
from bickerbench._store.metrics import Metrics, load_metrics, ping


def is_healthy(*, db: DatabaseLike = None) -> bool:
    """Whether the database answers."""
    try:
        with opened(db) as database:
            ping(database)
    except StoreError:
        return False
    return True


def metrics(*, db: DatabaseLike = None) -> Metrics:
    with opened(db) as database:
        return load_metrics(database)
