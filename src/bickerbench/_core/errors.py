"""The errors that reach a user. Each message says what is wrong and what to do."""

from collections.abc import Iterator
from contextlib import contextmanager


class BickerBenchError(Exception):
    """The base of every error that BickerBench raises on purpose."""


class InputError(BickerBenchError):
    """Bad usage, input or settings. `field` names the setting at fault, where there is one."""

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        self._path: tuple[str | int, ...] = ()  # the keys and places in lists that lead to the setting

    def _under(self, *path: str | int) -> "InputError":
        self._path = (*path, *self._path)
        return self


@contextmanager
def faults_at(*path: str | int, about: str = "", field: str | None = None) -> Iterator[None]:
    """Place an input error under `path`. Its message starts with `about`, or else with the last key."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{about or path[-1]}: {error}", field=field)._under(*path, *error._path) from None


class NotFoundError(InputError):
    """No stored run or round has that id."""


class ConflictError(InputError):
    """Somebody else changed it since the caller looked."""


class StoreError(BickerBenchError):
    """The database cannot be opened, read or written."""

    interrupted_run: str | None = None  # the run that this cut short, which can be resumed


class RunBusyError(StoreError):
    """Another process is working on the run."""


class Halt(Exception):
    """Ends an episode early without recording a round. The runner catches it; users never see it."""
