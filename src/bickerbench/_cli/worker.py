"""`bickerbench worker`"""

import signal
import threading
from argparse import ArgumentParser, Namespace

from bickerbench._cli.status import Exit

SIGNALS = (signal.SIGINT, signal.SIGTERM)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--concurrency", type=int, metavar="N", help="calls in flight here (default: 8)")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api.workers import work
    from bickerbench._cli.terminal import print_json, say

    stop = threading.Event()
    received: list[int] = []

    def leave(number: int, _frame: object) -> None:
        received.append(number)
        stop.set()
        for one in SIGNALS:
            signal.signal(one, signal.SIG_DFL)
        say("Leaving once the calls in flight are stored. A second signal drops them.")

    previous = {number: signal.signal(number, leave) for number in SIGNALS}
    try:
        work(db=arguments.db, concurrency=arguments.concurrency, stop=stop, log=say)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if arguments.json:
        print_json({"status": "stopped"})
    return Exit.INTERRUPTED if signal.SIGINT in received else Exit.OK
