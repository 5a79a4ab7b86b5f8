"""Live progress on standard error, and Ctrl-C."""

import signal
import sys
import threading
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from bickerbench._cli import Exit
from bickerbench._cli.terminal import command_for, console, plain, print_notices, say
from bickerbench._core.errors import StoreError
from bickerbench._core.records import Notice, Round, Run
from bickerbench._core.text import plural, shorten
from bickerbench._engine.own_agent import EXPLORES
from bickerbench._engine.watcher import Watcher

if TYPE_CHECKING:
    from bickerbench._results.summary import RunSummary

LOG_EVERY_SECONDS = 10


class Progress(Watcher):
    """A live line on a terminal, and a line now and then in a log."""

    def __init__(self, told: tuple[Notice, ...]) -> None:
        self.run: Run | None = None
        self.interrupted = False
        self._told = told
        self._earlier = self._planned = 0
        self._outcomes: Counter[str] = Counter()
        self._logged_at, self._logged_waits = time.monotonic(), False
        self._bar: Any = None

    def started(self, run: Run, rounds_played: int) -> None:
        self.run, self._earlier, self._planned = run, rounds_played, run.planned_rounds
        print_notices(notice for notice in run.notices if notice not in self._told)
        extent = (
            "exploring first" if EXPLORES in run.notices else f"up to {plural(run.planned_rounds, 'round')}"
        )
        say(f"Run {run.id}: {extent}.")
        if sys.stderr.isatty():
            from rich import progress

            columns = (progress.BarColumn(24), progress.TimeElapsedColumn())
            text = progress.TextColumn("{task.description}", markup=False)
            self._bar = progress.Progress(*columns, text, console=console(stderr=True), transient=True)
            self._bar.add_task("", total=run.planned_rounds, completed=rounds_played)
            self._bar.start()

    def planned(self, rounds: int) -> None:
        self._planned += rounds

    def played(self, round: Round) -> None:
        self._outcomes[round.outcome] += 1
        self._earlier -= round.retries > 0

    def noticed(self, notice: Notice) -> None:
        print_notices([notice])

    def waiting(self, reasons: Mapping[str, str]) -> None:
        played = self._earlier + self._outcomes.total()
        parts = [f"{played:,}/{self._planned:,} rounds"]
        parts += [f"{count:,} {outcome}" for outcome, count in sorted(self._outcomes.items(), reverse=True)]
        parts += [f"{model}: {shorten(reason, 100)}" for model, reason in list(reasons.items())[:2]]
        line = plain(" · ".join(parts)).plain
        first_wait = bool(reasons) and not self._logged_waits
        if self._bar:
            self._bar.update(self._bar.task_ids[0], total=self._planned, completed=played, description=line)
        elif first_wait or time.monotonic() - self._logged_at >= LOG_EVERY_SECONDS:
            self._logged_at, self._logged_waits = time.monotonic(), self._logged_waits or first_wait
            say(line)

    def wants_stop(self) -> bool:
        return self.interrupted

    def interrupt(self, *_: object) -> None:
        """The first Ctrl-C waits for calls in flight, which are paid for. The second does not."""
        if self.interrupted or self.run is None:
            raise KeyboardInterrupt
        self.interrupted = True
        say("Stopping once the calls in flight are stored. Press Ctrl-C again to drop them.")

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def follow(
    play: Callable[[Watcher], "RunSummary"],
    arguments: Namespace,
    told: tuple[Notice, ...] = (),
    *,
    show: Callable[["RunSummary", Namespace], None] | None = None,
) -> Exit:
    """Play a run with progress, then print its results."""
    summary, interrupted = play_with_progress(play, arguments, told)
    from bickerbench._cli.outcome import conclude, print_ending  # so that the first call does not wait for it

    return conclude(summary, arguments, interrupted=interrupted, show=show or print_ending)


def play_with_progress(
    play: Callable[[Watcher], "RunSummary"], arguments: Namespace, told: tuple[Notice, ...] = ()
) -> tuple["RunSummary", bool]:
    """Also returns whether the user interrupted it."""
    progress = Progress(told)
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGINT, progress.interrupt) if on_main_thread else None
    try:
        with redirect_stdout(sys.stderr):  # a Python target that prints must not corrupt the results
            summary = play(progress)
    except (KeyboardInterrupt, StoreError) as error:
        if progress.run:
            say(f"Go on with: {command_for(arguments, 'resume', progress.run.id)}")
            if isinstance(error, StoreError):
                error.interrupted_run = progress.run.id
        raise
    finally:
        progress.close()
        if on_main_thread:
            signal.signal(signal.SIGINT, previous)
    return summary, progress.interrupted
