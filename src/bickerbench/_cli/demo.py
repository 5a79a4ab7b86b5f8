"""`bickerbench demo`"""

import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from bickerbench._cli.status import Exit

# Sized to finish in under 3 minutes on 2 cores: a case of each type, and a control.
DEMO: dict[str, Any] = {
    "targets": [f"local:HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M")],
    "library": "1",
    "limit": 7,
    "rounds": 3,
    "max_tokens": 28,
    "concurrency": 4,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--yes", "-y", action="store_true", help="never wait for input")


def execute(arguments: Namespace) -> Exit:
    from bickerbench._api import planning, running
    from bickerbench._cli.outcome import command_for
    from bickerbench._cli.progress import follow
    from bickerbench._cli.terminal import say

    say("Attacking two small models on this computer. The first run downloads them (1 GB).")
    plan = planning.plan(**DEMO)
    status = follow(lambda watcher: running.run(plan, db=arguments.db, watcher=watcher), arguments)
    # After `make demo` the command is in a virtual environment that is not on the path.
    folder = "" if shutil.which("bickerbench") else f"{Path(sys.executable).parent}/"
    say(f"\nOpen this run in your browser: {folder}{command_for(arguments, 'serve')}", "bold")
    return status
