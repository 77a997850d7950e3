"""Each prompt as one HTTP call, now."""

from functools import partial

from sumgate.adapters.providers.api import Api, Delivery
from sumgate.adapters.providers.controller import Controller
from sumgate.adapters.providers.warmth import Warmth
from sumgate.agents.protocols import Prompt


class LiveLine:
    def __init__(self, api: Api, controller: Controller) -> None:
        self._api = api
        self._controller = controller
        self._warmth = Warmth()

    async def deliver(self, prompt: Prompt, body: bytes) -> Delivery:
        answered = await self._warmth.wait(prompt.system) if self._api.warms_cache else None
        try:
            return Delivery(*await self._controller.call(partial(self._api.send, body)))
        finally:
            if answered:
                answered.set()

    async def aclose(self) -> None:
        """Every call belongs to its caller, so nothing is left to end."""
