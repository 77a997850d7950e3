"""One per model: decides when each call may go, and repeats it until the API gives a real answer."""

import asyncio
import logging
import math
import random
from collections import deque

from sumgate.adapters.providers.api import Send
from sumgate.adapters.providers.faults import Outcome, Response
from sumgate.adapters.providers.options import ChatOptions
from sumgate.adapters.providers.pace import Pace
from sumgate.adapters.providers.urgency import URGENT
from sumgate.agents.errors import StopWork
from sumgate.agents.protocols import CallObserver

log = logging.getLogger(__name__)

_FIRST_WINDOW = 32
_PROBES = 4
"""Calls in flight during an outage."""
_OUTAGE = 8
"""Failures in a row that make an outage."""
_BURST = 8
_SLOWEST_START = 50
"""Calls a second."""
_LATENESS = 0.5
"""Seconds by which a busy event loop may fall behind the pace and still make it up. No other wait is made up."""
_UNSTATED_WAIT = 1.0
_LONGEST_BACK_OFF = 5.0
_MOST_PATIENCE = 16
_LOG_EVERY = 30.0
_UNTRUSTED = "its certificate is not trusted. Check the base URL, or name your own authority in SSL_CERT_FILE:"


class Controller:
    """A call goes when the window of calls in flight has room, the pace allows it, and no pause is in force."""

    def __init__(self, options: ChatOptions, observer: CallObserver | None = None) -> None:
        self._options = options
        self._observer = observer
        self._loop = asyncio.get_running_loop()
        self._queue: deque[asyncio.Future[int]] = deque()
        self._urgent: deque[asyncio.Future[int]] = deque()
        self._timer: asyncio.Handle | None = None
        self._pace = Pace()
        self._window = self._first_window = float(min(_FIRST_WINDOW, options.concurrency))
        self._in_flight = 0
        self._latency = math.inf
        self._paused_until = self._paced_until = self._spread_until = -math.inf
        self._failed_at = self._logged_at = -math.inf
        self._failures = self._pauses = 0
        self._last_failed: Send | None = None
        self._complained = self._reached = False
        self._fatal: Response | None = None

    async def call(self, send: Send) -> tuple[Response, float]:
        """The first response that waiting would not change, and how long that HTTP call took."""
        known_fatal, tries, deadline = self._fatal, 0, self._options.deadline
        while True:
            number = await self._turn(urgent=tries > 0 or URGENT.get())
            try:
                if self._fatal is not None and self._fatal is not known_fatal:
                    return self._fatal, 0
                started = self._loop.time()
                response = await _within(deadline, send)
                self._reached |= response.status > 0
                if response.untrusted and not self._reached:
                    # Later on it is the server's fault, and may pass. From the first call it is a setting.
                    raise StopWork(self._options.tell(f"{_UNTRUSTED} {response.message}"))
                seconds, outcome = self._loop.time() - started, response.outcome
                self._hear(response, number, started, seconds)
                self._react(send, response, outcome, seconds)
            finally:
                self._in_flight -= 1
                self._admit()
            if self._observer:
                self._observer(self._options.model, outcome, seconds)
            if outcome in ("ok", "refused", "fatal"):
                return response, seconds
            if outcome != "rate_limited" or response.retry_after == 0:
                await asyncio.sleep(max(response.retry_after or 0, _back_off(tries)))
            tries += 1
            if response.timed_out:
                # A model that is merely slow would otherwise be cut off for ever.
                deadline = min(2 * deadline, _MOST_PATIENCE * self._options.deadline)

    async def _turn(self, urgent: bool) -> int:
        turn: asyncio.Future[int] = self._loop.create_future()
        if not (self._queue or self._urgent or self._in_flight or self._timer):
            self._timer = self._loop.call_soon(self._set_out)
        (self._urgent if urgent else self._queue).append(turn)
        self._admit()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._in_flight -= 1
                self._admit()
            raise

    def _admit(self, lateness: float = 0) -> None:
        while (queue := self._urgent or self._queue) and self._timer is None and self._in_flight + 1 <= self._window:
            if queue[0].cancelled():
                queue.popleft()
                continue
            now = self._loop.time()
            spread = self._spread
            due = max(self._paused_until, self._paced_until, self._spread_until - spread * (_BURST - 1))
            if due > now + 0.001:
                self._timer = self._loop.call_at(due, self._wake, _LATENESS)
                return
            self._spread_until = max(self._spread_until, now) + spread
            self._paced_until = max(self._paced_until, self._paused_until, now - lateness) + self._pace.take(now)
            self._in_flight += 1
            queue.popleft().set_result(self._pace.sent)

    @property
    def _spread(self) -> float:
        """A window's calls are spread over half a round trip: a limit then refuses one or two of them, not all."""
        return min(self._latency / self._window / 2, 1 / _SLOWEST_START)

    def _set_out(self) -> None:
        """A small job goes at once. A backlog gains nothing by a burst, which a spent limit would refuse whole."""
        if len(self._queue) > 2 * _BURST:
            self._spread_until = self._loop.time() + self._spread * (_BURST - 1)
        self._wake()

    def _wake(self, lateness: float = 0) -> None:
        self._timer = None
        self._admit(lateness)

    def _hear(self, response: Response, number: int, started: float, seconds: float) -> None:
        self._pace.hear(response, number, started, started + seconds)
        if number == 1:
            # It went before any limit was known.
            self._paced_until = max(self._paced_until, started + self._pace.gap(started))

    def _react(self, send: Send, response: Response, outcome: Outcome, seconds: float) -> None:
        now = self._loop.time()
        if outcome == "ok":
            self._succeeded(now, seconds)
        elif outcome == "fatal":
            self._fatal = response
        elif outcome == "rate_limited" and response.retry_after != 0:
            if not self._pace.known:
                self._window = min(self._window, max(self._in_flight, _BURST))
            self._pace.refused(now, response.retry_after)
            self._pause(now, response.retry_after or _UNSTATED_WAIT)
            # No burst when the pause ends.
            self._spread_until = self._paused_until + self._spread * _BURST
            self._complain(now, logging.INFO, "The rate limit is reached", response)
        elif outcome != "refused":
            self._failed_at = now
            self._window = max(self._window - 1, min(self._window, 1 if outcome == "timeout" else _PROBES))
            # One article that always fails is no outage.
            self._failures += send is not self._last_failed
            self._last_failed = send
            if self._failures >= _OUTAGE:
                self._window = min(self._window, _PROBES)
                self._pause(now, response.retry_after)
            self._complained |= self._complain(now, logging.WARNING, "The model's API is not answering", response)

    def _succeeded(self, now: float, seconds: float) -> None:
        self._latency = seconds if self._latency == math.inf else 0.9 * self._latency + 0.1 * seconds
        if self._complained:
            log.info("%s is answering again", self._options.model)
        if seconds > self._options.deadline / 2:
            # A server that queues what it cannot take: more calls would only miss their deadline.
            self._window = max(1, self._window - 1)
        elif self._failures >= _OUTAGE:
            self._window, self._failed_at = self._first_window, -math.inf
        else:
            self._window = min(self._options.concurrency, self._window + (1 if now > self._failed_at + 5 else 0.25))
        self._failures = self._pauses = 0
        self._complained = False

    def _pause(self, now: float, retry_after: float | None) -> None:
        if now >= self._paused_until:
            self._paused_until = now + _back_off(self._pauses)
            self._pauses += 1
        self._paused_until = max(self._paused_until, now + (retry_after or 0))

    def _complain(self, now: float, level: int, state: str, response: Response) -> bool:
        if now < self._logged_at + _LOG_EVERY:
            return False
        self._logged_at = now
        log.log(level, "%s, so calls wait. %s", state, self._options.tell(response.message))
        return True


async def _within(seconds: float, send: Send) -> Response:
    try:
        async with asyncio.timeout(seconds):
            return await send()
    except TimeoutError:
        return Response(0, f"no answer in {seconds:g} s (SUMGATE_CALL_DEADLINE)".encode(), timed_out=True)


def _back_off(tries: int) -> float:
    return min(_LONGEST_BACK_OFF, 0.25 * 2.0 ** min(tries, 10)) * random.uniform(0.5, 1)
