"""A chat model whose every prompt is one HTTP call."""

from functools import partial

from pydantic_core import from_json

from sumgate.adapters.providers.api import Api, bill
from sumgate.adapters.providers.controller import Controller
from sumgate.agents.errors import SkipArticle, StopWork
from sumgate.agents.protocols import Prompt, Reply


class LiveChat:
    def __init__(self, api: Api, controller: Controller) -> None:
        self.id = api.id
        self.deprecated = api.deprecated
        self._api = api
        self._controller = controller

    async def complete(self, prompt: Prompt) -> Reply:
        while True:
            body = self._api.encode(prompt)
            response, seconds = await self._controller.call(partial(self._api.send, body))
            if response.outcome == "ok":
                break
            if response.outcome == "fatal":
                raise StopWork(f"{self.id}: {response.message}")
            self._api.adapt(response)
            if self._api.encode(prompt) == body:
                raise SkipArticle("too_long" if response.too_long else "provider_refused", response.message)
        try:
            answer = from_json(response.content)
            return Reply(*self._api.read(answer), bill(self.id, self._api.tokens(answer), seconds))
        except (ValueError, LookupError, TypeError, AttributeError):
            return Reply(None, "the reply is not a message", bill(self.id, (0, 0, 0, 0), seconds))

    async def aclose(self) -> None:
        await self._api.aclose()
