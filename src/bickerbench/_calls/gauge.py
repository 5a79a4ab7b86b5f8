"""What is left of one limit, from the provider's last word and our own use since."""

from collections import deque
from math import inf

from bickerbench._providers.limits import Allowance

MINUTE = 61.0  # a little over, since calls do not arrive as evenly as they leave
# A later reset is a daily limit. Its header tells when all is back, and its 429 when enough is.
LONGEST_RESET = 120.0


class Gauge:
    """A provider may refill steadily or by window. This counts only on what is back either way."""

    def __init__(self, limit: float) -> None:
        self.limit = self._remaining = limit
        self._whole_at = -inf
        self._told_by = 0
        self._uses: deque[tuple[float, int]] = deque()  # ours: when each is surely back, and its size
        self._ours = 0
        self._others = 0.0  # use that we cannot account for, such as another run's

    def used(self, amount: int, now: float) -> None:
        while self._uses and self._uses[0][0] <= now:
            self._ours -= self._uses.popleft()[1]
        self._uses.append((now + MINUTE, amount))
        self._ours += amount

    def told(self, allowance: Allowance, call_number: int, now: float) -> None:
        if call_number > self._told_by:  # a slow reply brings old news
            self.limit, self._remaining = allowance.limit, allowance.remaining
            self._whole_at, self._told_by = now + allowance.reset, call_number
            self._others = max(self.limit - self._remaining - self._ours, 0)

    def wait_for(self, amount: float, now: float) -> float:
        """Seconds until that much is free. The amount must not be above the limit."""
        if amount <= self._remaining or not 0 < self._whole_at - now <= LONGEST_RESET:
            return 0
        free = self.limit - self._others - self._ours
        for back_at, size in self._uses:
            if back_at >= self._whole_at:
                break
            if (free := free + size) >= amount:
                return max(back_at - now, 0)
        return self._whole_at - now
