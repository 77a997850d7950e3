"""What refusals say of a rate limit."""

import math
from collections import deque

from sumgate.adapters.providers.gauge import SECOND, Gauge

_FEWEST_CALLS = 3
_HURRY = 3
"""A lump goes at so many times the rate."""
_PATIENCE = 50.0
"""Seconds for a rate to climb by a tenth. Each climb ends in a refusal and a pause."""
_CALLS_A_CLIMB = 150
_MOST_PATIENCE = 75.0
"""Refusals at random drive the count towards nothing, and a climb is the only way back."""
_LONGEST_GAP = 20.0
_LONGEST_WINDOW = 60
_WATCHED_PATIENCE = 20.0
"""Where headers end the climb before a refusal does."""
_HINT_PATIENCE = 2.0
_OUTGROWN = 4
"""A rate that has climbed so many times over has met no limit."""


class Share:
    """This process's part of a limit, from its first refusal on.

    At each refusal the allowance is spent, so the calls that passed since the one before are the share, whichever limit
    binds and however many processes draw on it. The first count is only a hint: it is put to the test at twice its
    rate, so that a stray refusal costs little.

    A pause wastes what a one-second window would have let through meanwhile. So a second's calls go in one lump, which
    the pause would have followed anyway. They go evenly once the limit has shown itself to be of another kind.
    """

    def __init__(self, gauge: Gauge, passed: deque[float]) -> None:
        self._gauge = gauge
        self._passed = passed
        self._count = self._base = math.inf
        self._patience = _HINT_PATIENCE
        self._best = self._surest = self._span = self._since = self._resumed = self._counted_at = 0.0
        self._lumps = self._bucket = False

    def outgrown(self, now: float) -> bool:
        return self._climb(now) > _OUTGROWN and now > self._resumed + 3 * self._span

    def gap(self, now: float, ceiling: float) -> float:
        """The seconds to leave after the call that has just gone."""
        rate, passed = min(max(self._base * self._climb(now), 1 / _LONGEST_GAP), ceiling), self._passed
        if not self._lumps:
            # A hint may be far too high, and each call on its way when the limit is met is refused too.
            return max(1 / rate, 1 / (25 + 3 * len(passed)) if self._base > self._count else 0)
        calls = max(1, round(rate * SECOND))
        lump_due = passed[-calls] + max(calls / rate, SECOND) if len(passed) >= calls else now
        return max(1 / rate / _HURRY, lump_due - now)

    def ease(self, now: float) -> None:
        """End a climb that has used up the allowance, unless this process alone accounts for that."""
        if (rate := self._base * self._climb(now)) < 0.9 * self._gauge.stated:
            self._base, self._since = max(self._base, 0.9 * rate), now

    def learn(self, refused_at: float, retry_after: float, now: float, sent: int) -> None:
        """Count, as the pause after a refusal ends."""
        gauge, first = self._gauge, self._count == math.inf
        tried = min(self._base * self._climb(refused_at), math.inf if gauge.steers else gauge.stated)
        last_second = sum(at > refused_at - 1 for at in self._passed) / SECOND
        cut_short = self._lumps and refused_at < self._resumed + 1 and last_second < 0.45 * self._count
        # A wait of over a second is the rest of a longer window, and a count must span it.
        fruitless = 0 if self._passed or first else now - self._counted_at
        self._span = min(max(self._span, retry_after, fruitless), _LONGEST_WINDOW)
        self._bucket |= cut_short or gauge.of_tokens
        self._since = self._resumed = now
        if gauge.empty and tried > 0.75 * gauge.stated and (not first or sent < 15 * gauge.stated):
            # Refused within the stated limit, at the start or more than once: another process draws on it.
            self._count = self._base = self._surest = gauge.stated / 2
            self._patience, self._lumps = _WATCHED_PATIENCE, False
        elif cut_short:
            self._base, self._patience, self._lumps = (self._surest + self._base) / 2, self._patience / 4, False
        elif surest := self._best_average(now, first):
            # The average misses what a short pause let go to waste; the last second does not.
            self._surest = surest
            self._settle(surest if retry_after > 1 else max(surest, min(0.98 * tried, last_second)), first)
        else:
            return
        self._passed.clear()
        self._counted_at = refused_at

    def _best_average(self, now: float, first: bool) -> float:
        """Of all the stretches that end now, so that a time with little work does not lower it."""
        fewest, shortest = (1, 0.0) if first else (_FEWEST_CALLS, self._span if self._span > 1 else 0)
        stretches = ((calls, now - at) for calls, at in enumerate(reversed(self._passed), 1))
        return max(
            (calls / seconds for calls, seconds in stretches if calls >= fewest and seconds > shortest), default=0
        )

    def _settle(self, count: float, first: bool) -> None:
        self._count = count
        if first:
            self._base = 2 * count
            return
        self._base, self._best = count, max(count, 0.95 * self._best)
        self._lumps = self._span <= 1 and not self._bucket
        self._span /= 2
        unwatched = min(max(_PATIENCE, _CALLS_A_CLIMB / count), _MOST_PATIENCE)
        patience = _WATCHED_PATIENCE if self._gauge.empty else unwatched
        # Under half of what passed before, the refusals may have nothing to do with the rate.
        self._patience = max(_HINT_PATIENCE, patience * min(1, (2 * count + 1) / self._best) ** 3)

    def _climb(self, now: float) -> float:
        return math.exp(min(20, 0.1 * ((now - self._since) / self._patience) ** 3))
