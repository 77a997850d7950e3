"""How many calls a second a model's rate limit leaves to this process."""

import math
from collections import deque

from sumgate.adapters.providers.faults import Response
from sumgate.adapters.providers.gauge import Gauge
from sumgate.adapters.providers.share import Share

_READ_EVERY = 0.2
"""Seconds. Looking up headers costs more CPU than all the rest."""
_SPELL = 4
"""So many pauses with no long run of calls between them are no limit's doing: a limit is learnt in fewer."""
_LONG_RUN = 40
_CALM = 30.0
"""Seconds without a refusal after which a spell is over, if the headers show room."""
_STALE = 120.0
"""Seconds. A count that spanned so long a silence would take idleness for a limit."""


class Pace:
    """Keeps to what the headers allow, and to what refusals have taught."""

    def __init__(self) -> None:
        self.sent = 0
        self._gauge = Gauge()
        self._share: Share | None = None
        self._passed: deque[float] = deque(maxlen=8192)
        """When each call since the last count was sent."""
        self._read_at = self._resumed = -math.inf
        self._short_runs = 0
        self._refused_at: float | None = None
        self._retry_after = 0.0
        self._shown = False
        """The headers showed why the last refusal came."""

    @property
    def known(self) -> bool:
        return self._share is not None or self._gauge.stated < math.inf

    def take(self, now: float) -> float:
        """Count one call. Returns the seconds to leave before the next."""
        if self._refused_at is not None and now > self._refused_at + _STALE:
            self._share, self._refused_at, self._retry_after = None, None, 0
        if self._refused_at is not None:
            # Only now, after the pause, have all the refusals of that moment come in.
            self._short_runs = self._short_runs + 1 if len(self._passed) < _LONG_RUN else 0
            self._resumed = now
            self._share = self._share or Share(self._gauge, self._passed)
            self._share.learn(self._refused_at, self._retry_after, now, self.sent)
            self._refused_at, self._retry_after, self._shown = None, 0, self._gauge.level < self._gauge.reserve
        spell_over = self._short_runs >= _SPELL and now > self._resumed + _CALM and self._gauge.roomy
        if self._share and (spell_over or self._share.outgrown(now) or (self._shown and self._gauge.steers)):
            self._share = None
        self.sent += 1
        self._passed.append(now)
        return self.gap(now)

    def gap(self, now: float) -> float:
        gauge, share = self._gauge, self._share
        if gauge.steers:
            return max(gauge.gap(now, self.sent), share.gap(now, math.inf) if share else 0)
        return share.gap(now, gauge.stated) if share else 1 / gauge.stated

    def refused(self, now: float, retry_after: float | None) -> None:
        if self._passed:
            self._passed.pop()
        self._retry_after = max(self._retry_after, retry_after or 0)
        if self._refused_at is None:
            self._refused_at = now

    def hear(self, response: Response, call: int, sent_at: float, now: float) -> None:
        """Read the reply to the `call`th call, unless a later call's has been read."""
        refused = response.status == 429
        if sent_at > self._read_at + (0 if refused else _READ_EVERY):
            self._read_at = sent_at
            self._gauge.read(response.headers, call, sent_at, (refused and response.retry_after) or 0)
            if self._share and self._gauge.empty and self._refused_at is None and not refused:
                self._share.ease(now)
