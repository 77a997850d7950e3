"""One per model: decides when each call may go, and repeats it until the API gives a real answer."""

import asyncio
import random
import time

from sumgate.adapters.providers.api import Send
from sumgate.adapters.providers.faults import Response
from sumgate.adapters.providers.options import ChatOptions
from sumgate.agents.protocols import CallObserver


class Controller:
    def __init__(self, options: ChatOptions, observer: CallObserver | None) -> None:
        self.model = options.model
        self._options = options
        self._observer = observer
        self._slots = asyncio.Semaphore(options.concurrency)

    async def call(self, send: Send) -> tuple[Response, float]:
        failures = 0
        while True:
            async with self._slots:
                started = time.monotonic()
                try:
                    async with asyncio.timeout(self._options.deadline):
                        response = await send()
                except TimeoutError:
                    response = Response(408, b"no answer")
            seconds, outcome = time.monotonic() - started, response.outcome
            if self._observer:
                self._observer(self.model, outcome, seconds)
            if outcome in ("ok", "refused", "fatal"):
                return response, seconds
            await asyncio.sleep(response.retry_after or min(8, 0.25 * 2**failures) * random.uniform(0.5, 1))
            failures = min(failures + 1, 8)
