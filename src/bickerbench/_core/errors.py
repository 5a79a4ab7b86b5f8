"""The errors that reach a user. Each message says what is wrong and what to do.

A message is read in a terminal, on a page and in Python. So it names a setting as a run file does, as in
`max_calls`, and each front end shows that as its own flag or label. What only a shell can do is a `hint`.
"""

from collections.abc import Iterator
from contextlib import contextmanager


class BickerBenchError(Exception):
    """The base of every error that BickerBench raises on purpose."""

    def __init__(self, message: str = "", *, hint: str = "") -> None:
        super().__init__(message)
        if hint:
            self.add_note(hint)

    @property
    def hint(self) -> str:
        return " ".join(getattr(self, "__notes__", ()))


class InputError(BickerBenchError):
    """Bad usage, input or settings. `field` names the setting at fault, where there is one."""

    def __init__(self, message: str, *, field: str | None = None, hint: str = "") -> None:
        super().__init__(message, hint=hint)
        self.field, self._reason = field, message  # the second never says where the fault is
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
        error.args, error.field = (f"{about or path[-1]}: {error}",), field
        error._under(*path)
        raise


@contextmanager
def faults_of(field: str) -> Iterator[None]:
    """Any input error is this field's. It is shown there, so its message need not say where it is."""
    try:
        yield
    except InputError as error:
        error.field, error.args = field, (error._reason[:1].upper() + error._reason[1:],)
        raise


class MissingKeyError(InputError):
    """A provider's key is not set."""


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
