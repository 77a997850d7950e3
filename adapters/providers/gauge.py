"""What the headers of replies say of a rate limit."""

import math
from collections.abc import Mapping

from sumgate.adapters.providers.faults import number

_HEADERS = tuple(
    (name.format("limit"), name.format("remaining"))
    for name in (
        "anthropic-ratelimit-requests-{}",
        "anthropic-ratelimit-input-tokens-{}",
        "anthropic-ratelimit-output-tokens-{}",
        "x-ratelimit-{}-requests",
        "x-ratelimit-{}-tokens",
    )
)
SECOND = 1.015
"""With room for jitter on the way to the server."""
_JITTER = 0.01
_DEEP = 20.0
"""A smaller allowance can be spent before a reply tells of it."""
_RESERVE = 3.0
_SETTLING = 3.0
"""Seconds over which a small surplus is spent."""
_CALLS_REMEMBERED = 30
_DEAREST_GUESS = 3.0
_LONGEST_YIELD = 15.0
"""To go on slowing down for a client that takes all it can would be to starve."""


class Gauge:
    """Measures every allowance in seconds of its refill, so that requests and tokens compare.

    What was refilled, plus what the level fell, was spent. Divided by this process's calls, that is the cost of a call,
    with the other processes' spending in it. So if each leaves one cost between its calls, the level stays still.
    """

    def __init__(self) -> None:
        self.stated = math.inf
        """Calls a second that keep just under the request limit."""
        self.level = math.inf
        """What remains of the scarcest allowance."""
        self.of_tokens = False
        self.steers = False
        """The allowance is a bucket so deep that `gap` can keep it from running out."""
        self.empty = False
        """A shallow allowance of requests has all but run out."""
        self._window = False
        self._depth = self._request = self._cost = self._spent = self._calls = self._at = self._ample_at = 0.0
        self._call = 0

    @property
    def reserve(self) -> float:
        return _RESERVE + 2 * self._request

    @property
    def roomy(self) -> bool:
        return self.steers and self.level > _DEEP

    def read(self, headers: Mapping[str, str], call: int, sent_at: float, retry_after: float) -> None:
        """Take in the reply to the `call`th call."""
        level = math.inf
        for limit_name, remaining_name in _HEADERS:
            if limit_name in headers and (limit := number(headers[limit_name])):
                left = number(headers.get(remaining_name))
                if "requests" in limit_name:
                    self._request = 60 / limit
                    self.stated = 1 / (self._request * SECOND + _JITTER * (left == self._depth == 0))
                if left is not None and (seconds := 60 * min(1, left / limit)) < level:
                    level, self.of_tokens = seconds, "tokens" in limit_name
        if level == math.inf:
            return
        self._depth = max(self._depth, level)
        # A bucket would have a request again sooner.
        self._window |= level == 0 and not self.of_tokens and retry_after > 2 + self._request
        self.steers = self._depth > _DEEP and not self._window
        self.empty = level < min(0.1, self._depth) and self._depth <= _DEEP and not self.of_tokens
        self._price(level, call - self._call, sent_at - self._at)
        self.level, self._call, self._at = level, call, sent_at
        if level >= self.reserve:
            self._ample_at = sent_at

    def _price(self, level: float, calls: int, seconds: float) -> None:
        # While work is scarce here, what others spend says nothing of what a call costs.
        busy = seconds < 1 + 3 * self._cost * calls
        if not self._call:
            # Twice, since another process may be starting too.
            self._spent, self._calls = 2 * min(60 - level, _DEAREST_GUESS), 1
        elif busy:
            kept = math.exp(-min(seconds / _SETTLING / 2, calls / _CALLS_REMEMBERED))
            self._spent = kept * self._spent + min(self.level + seconds, self._depth) - level
            self._calls = kept * self._calls + calls
        self._cost = max(self._spent / self._calls, self._request)

    def gap(self, now: float, sent: int) -> float:
        """The seconds to leave after the `sent`th call."""
        level = min(self._depth, self.level + now - self._at - self._cost * (sent - self._call))
        surplus = (level - self.reserve) / _SETTLING
        return self._cost / max(1 + surplus + surplus**3, 0.75 if now < self._ample_at + _LONGEST_YIELD else 1)
