"""Telling a model that fails now and then from one that is down."""

from math import inf

from bickerbench._models.calls import clock

# Failed tries in a row, and the seconds they must span, before retries stop. With a fifth of all tries
# failing, six in a row come once in 15,000 and twelve once in 200 million.
PATIENCE_AT_FIRST = (6, 10.0)
PATIENCE_ONCE_ANSWERED = (12, 30.0)
PATIENCE_WHEN_THROTTLED = (12, 180.0)  # a limit a minute that gives no wait takes a minute to lift
SLOW_TRY_SECONDS = 60.0
LOST_CALLS_UNTIL_DEAD = 20
SECONDS_UNTIL_DEAD = 100.0


class Health:
    """A failing model first loses its retries. If that goes on it is dead, and is sent nothing more."""

    def __init__(self) -> None:
        self.cause_of_death = ""
        self.answered_at = -inf
        self._patience = PATIENCE_AT_FIRST
        self._reset()

    def _reset(self) -> None:
        self.failures = self._slow_failures = self._lost_calls = 0
        self._failing_since, self._failed_at = inf, -inf

    @property
    def failing(self) -> bool:
        tries, seconds = self._patience
        long_enough = self.failures >= tries and self._failed_at - self._failing_since >= seconds
        return long_enough or self._slow_failures >= (2 if self._patience == PATIENCE_AT_FIRST else 4)

    def answered(self) -> None:
        self.answered_at = clock.now()
        self._reset()

    def failed(self, started: float, *, throttled: bool) -> None:
        """A try says nothing new if the model answered while it was out, or if its burst was throttled."""
        if started < self.answered_at or (throttled and started < self._failed_at):
            return
        if self.answered_at > -inf:
            self._patience = PATIENCE_WHEN_THROTTLED if throttled else PATIENCE_ONCE_ANSWERED
        self._failing_since, self._failed_at = min(started, self._failing_since), clock.now()
        self.failures += 1
        self._slow_failures += self._failed_at - started >= SLOW_TRY_SECONDS

    def lost_call(self, cause: str) -> None:
        """A call was given up on."""
        self._lost_calls += 1
        lasting = self._failed_at - self._failing_since >= SECONDS_UNTIL_DEAD
        if self.failing and (lasting or self._lost_calls >= LOST_CALLS_UNTIL_DEAD):
            self.cause_of_death = self.cause_of_death or cause
