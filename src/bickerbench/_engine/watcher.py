"""Following a run from outside."""

from collections.abc import Mapping

from bickerbench._core.records import Notice, Round, Run


class Watcher:
    """Subclass it and override what you need. Its methods run on the run's own thread; keep them quick."""

    follows_queue = True  # False returns as soon as a queued run is handed to the workers

    def started(self, run: Run, rounds_played: int) -> None:
        """The run is stored, so from here on it can be resumed."""

    def planned(self, rounds: int) -> None:
        """A run that explores an agent has drawn this many more rounds."""

    def played(self, round: Round) -> None:
        """A round ended."""

    def noticed(self, notice: Notice) -> None:
        """Something came up that the user should know, such as a model that takes no system prompt."""

    def waiting(self, reasons: Mapping[str, str]) -> None:
        """Called a few times a second with what each held-up model is waiting for."""

    def wants_stop(self) -> bool:
        """Polled a few times a second. True lets the calls in flight finish and stops the run."""
        return False
