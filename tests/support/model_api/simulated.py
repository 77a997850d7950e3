"""Controllers against a request limit, on a virtual clock."""

import asyncio
import contextlib
import math
import random
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from sumgate.adapters.providers.controller import Controller
from sumgate.adapters.providers.faults import Response
from sumgate.adapters.providers.options import ChatOptions

Kind = Literal["bucket", "fixed", "sliding"]


@dataclass
class Limit:
    """`rate` calls a second, counted over `span` seconds. Replies take a second."""

    kind: Kind
    span: float
    rate: float
    stated: bool = True
    says_when: bool = True
    taken: int = 0
    refused: int = 0
    _counted: deque[float] = field(default_factory=deque)
    _full_at: float = 0
    _phase: float = field(default_factory=lambda: random.uniform(0, 60))

    async def send(self) -> Response:
        await asyncio.sleep(random.uniform(0.001, 0.01))
        left, wait = self._take(asyncio.get_running_loop().time())
        headers = {}
        if self.stated:
            headers["anthropic-ratelimit-requests-limit"] = str(self.rate * 60)
            headers["anthropic-ratelimit-requests-remaining"] = str(max(0, int(left - 1)))
        if left < 1:
            self.refused += 1
            return Response(429, b"", headers | ({"retry-after": str(math.ceil(wait))} if self.says_when else {}))
        self.taken += 1
        await asyncio.sleep(random.uniform(0.99, 1.01))
        return Response(200, b"", headers)

    def _take(self, now: float) -> tuple[float, float]:
        """The calls that were left, and if none the seconds until one is."""
        if self.kind == "bucket":
            left = (self.span - max(0, self._full_at - now)) * self.rate
            if left >= 1:
                self._full_at = max(self._full_at, now) + 1 / self.rate
            return left, (1 - left) / self.rate
        while self._counted and self._counted[0] <= now:
            self._counted.popleft()
        left = self.span * self.rate - len(self._counted)
        if left >= 1:
            self._counted.append(now + self.span - ((now + self._phase) % self.span if self.kind == "fixed" else 0))
        return left, self._counted[0] - now

    async def press(self, workers: int, seconds: float) -> tuple[float, float]:
        """The share of the limit that busy workers use from the first reply on, and the share of calls refused."""

        async def keep_calling(controller: Controller) -> None:
            while True:
                await controller.call(partial(self.send))

        async def work(delay: float) -> None:
            await asyncio.sleep(delay)
            controller = Controller(ChatOptions(provider="anthropic", model="model"))
            await controller.call(partial(self.send))
            await asyncio.gather(*(keep_calling(controller) for _ in range(int(4 * self.rate))))

        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(1 + seconds):
                await asyncio.gather(*(work(random.uniform(0, worker / 2)) for worker in range(workers)))
        return self.taken / (self.rate * seconds), self.refused / (self.taken + self.refused)
