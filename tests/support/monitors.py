"""Monitors on a clock that the test sets."""

import threading

from bickerbench._features.monitoring.api import _start_due
from bickerbench._features.monitoring.slots import settle_slots
from bickerbench._features.monitoring.webhooks import post_due_alerts
from bickerbench._store.database import opened


def tick(*, now):
    """Play whatever is due to its end, raise its alerts and post them."""
    with opened(None) as database:
        for thread in _start_due(database, now, threading.Event()):
            thread.join()
        settle_slots(database, now)
        post_due_alerts(database, now)
