"""How many calls a second a model's rate limit leaves to this process."""

import math
from collections import deque
from collections.abc import Mapping

from sumgate.adapters.providers.faults import number

_HEADERS = (
    ("anthropic-ratelimit-requests-limit", "anthropic-ratelimit-requests-remaining"),
    ("x-ratelimit-limit-requests", "x-ratelimit-remaining-requests"),
)
_MARGIN = 0.985
"""Of a stated limit, so that jitter on the way does not cross it."""
_FEWEST_CALLS = 4
_CALLS_A_PROBE = 200
"""Each probe for a higher rate ends in a refusal."""
_GUESS_PATIENCE = 10.0
_SHORT_WAIT = 1.0
"""A bucket has room again within a second. A longer `retry-after` is the rest of a window."""
_OVERSHOOT_KEPT = 0.4
"""A count misses what a pause let go to waste, so the next rate lies between the count and the rate refused."""


class Pace:
    """Keeps to the limit that replies state, and learns a lower one from refusals.

    At each refusal the allowance is spent. So the calls that get through between one and the next are this process's
    share, whichever limit binds and however many workers draw on it. The longer no call is refused, the faster the
    rate climbs again.
    """

    def __init__(self) -> None:
        self.sent = 0
        self._refused = 0
        self._stated = self._learnt = math.inf
        self._spare = 0.0
        self._best = 0.0
        self._since = 0.0
        self._patience = 1.0
        """Seconds for the learnt rate to climb by a tenth."""
        self._last: tuple[float, int] | None = None
        self._refused_at: float | None = None
        self._longest_wait = 0.0
        self._last_second: deque[float] = deque()

    @property
    def known(self) -> bool:
        return min(self._learnt, self._stated) < math.inf

    def take(self, now: float) -> float:
        """Count one call. Returns the seconds to leave before the next."""
        if self._refused_at is not None:
            # Only now, after the pause, have all the refusals of that moment come in.
            self._learn(self._refused_at)
            self._refused_at, self._since = None, now
        self.sent += 1
        self._spare -= 1
        self._last_second.append(now)
        while self._last_second[0] < now - 1:
            self._last_second.popleft()
        return 1 / self._rate(now)

    def refused(self, now: float, retry_after: float | None) -> None:
        self._refused += 1
        self._longest_wait = max(self._longest_wait, min(retry_after or 0, 60))
        self._spare = 0
        if self._refused_at is None:
            self._refused_at = now

    def hear(self, headers: Mapping[str, str], call: int) -> None:
        """Read the limit in the reply to the `call`th call. While plenty of it remains there is no need to wait."""
        for limit_name, remaining_name in _HEADERS:
            if limit_name in headers and (limit := number(headers[limit_name])):
                self._stated = limit / 60 * _MARGIN
                remaining = number(headers.get(remaining_name)) or 0
                self._spare = remaining - (self.sent - call) - 2 * self._stated

    def _rate(self, now: float) -> float:
        learnt = self._learnt * (1 + 0.1 * ((now - self._since) / self._patience) ** 3)
        # What a window has left is no surplus: spent early, it is missing later.
        return learnt if self._spare > 0 and self._longest_wait <= _SHORT_WAIT else min(learnt, self._stated)

    def _learn(self, refused_at: float) -> None:
        through = self.sent - self._refused
        if self._last is None:
            if self._longest_wait <= _SHORT_WAIT:
                self._guess()
        else:
            seconds, calls = refused_at - self._last[0], through - self._last[1]
            # A window gives its allowance in lumps, so a count must span a few of them.
            span = 3 * self._longest_wait if self._longest_wait > _SHORT_WAIT else 0.5
            if calls < _FEWEST_CALLS or seconds < span:
                return
            self._longest_wait /= 2
            self._settle(calls / seconds, self._rate(refused_at), refused_at - self._since)
        self._last = (refused_at, through)

    def _guess(self) -> None:
        """One refusal gives no count yet, but going on as before would only draw the next."""
        if self.known:
            if 2 * _FEWEST_CALLS < self.sent < max(200, 10 * self._stated):
                # Refused so soon, within the stated limit. It may be jitter; a rival will show in the first count.
                self._learnt, self._patience = 0.9 * self._stated, _GUESS_PATIENCE
        elif (through := len(self._last_second) - self._refused) > _FEWEST_CALLS:
            self._learnt, self._patience = 0.95 * through, _GUESS_PATIENCE

    def _settle(self, share: float, tried: float, seconds: float) -> None:
        if share < self._best / 3 or (seconds > 10 and share < tried / 3):
            # Slowing down has not helped, or work was scarce in between: the count says nothing of a limit.
            self._learnt, self._best = math.inf, 0
            return
        self._learnt = share + _OVERSHOOT_KEPT * min(tried - share, share)
        self._best = max(self._best, share if tried < math.inf else 0)
        self._patience = max(min(4 * seconds, 60), _CALLS_A_PROBE / share)
