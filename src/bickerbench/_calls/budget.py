"""One cap on calls and cost over all three roles."""

from bickerbench._calls.control import Control


class Budget:
    def __init__(self, control: Control, *, max_calls: int | None, calls: int = 0) -> None:
        self._control = control
        self._max_calls = max_calls
        self._calls = calls

    async def reserve(self) -> None:
        """Count a call before it is sent, so that calls in flight count too."""
        if self._max_calls is not None and self._calls >= self._max_calls:
            raise self._control.halt(
                "paused", f"Reached the cap of {self._max_calls:,} calls. Resume with a higher --max-calls."
            )
        self._calls += 1
