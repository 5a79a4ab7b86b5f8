"""Leaving the database its files, when every call in flight takes one of the process's."""

import sys
from pathlib import Path

_SPARE = 48  # for the database, its journal, locks and imports
HOSTS = 3  # an attacker's, the targets' and a judge's. Each keeps its idle connections open


def calls_that_fit(concurrency: int, models: int) -> int:
    """Raises the process's limit on open files if that is needed and allowed."""
    if sys.platform == "win32":
        return concurrency
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    open_now = len(list(Path("/dev/fd").glob("*")))
    each, taken = min(models, HOSTS) or 1, _SPARE + open_now
    if soft == resource.RLIM_INFINITY or (needed := taken + each * concurrency) <= soft:
        return concurrency
    # More than this run needs, since a server's next run does not see the files of this one yet.
    soft = 2 * needed if hard == resource.RLIM_INFINITY else min(2 * needed, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return max(1, min(concurrency, (soft - taken) // each))
