"""The `ChatModel` for any vendor's API, live or in batches."""

from pydantic_core import from_json

from sumgate.adapters.providers.api import Api, Delivery, Line, Tokens
from sumgate.adapters.providers.options import ChatOptions
from sumgate.adapters.providers.prices import price_of
from sumgate.agents.errors import SkipArticle
from sumgate.agents.protocols import Prompt, Reply
from sumgate.schemas.verdict import Usage


class RemoteChat:
    def __init__(self, options: ChatOptions, api: Api, line: Line) -> None:
        self.id = api.id
        self.deprecated = api.deprecated
        self._options = options
        self._api = api
        self._line = line

    async def complete(self, prompt: Prompt) -> Reply:
        body = self._api.encode(prompt)
        while (delivery := await self._line.deliver(prompt, body)).response.outcome != "ok":
            response = delivery.response
            if response.outcome == "fatal":
                raise self._options.stop(response.message)
            # Another call may have adapted the request already, and then this refusal is old news.
            if self._api.encode(prompt) == body:
                self._api.adapt(response)
            refused, body = body, self._api.encode(prompt)
            if body == refused:
                reason = "too_long" if response.too_long else "provider_refused"
                raise SkipArticle(reason, self._options.tell(response.message))
        return self._read(delivery)

    def _read(self, delivery: Delivery) -> Reply:
        tokens: Tokens = (0, 0, 0, 0)
        try:
            answer = from_json(delivery.response.content)
            tokens = self._api.tokens(answer)
            text, problem = self._api.read(answer)
        except (ValueError, LookupError, TypeError, AttributeError):
            text, problem = None, "the server sent something other than a model's reply"
        cost = price_of(self.id, *tokens)
        usage = Usage(
            calls=1,
            input_tokens=tokens[0],
            output_tokens=tokens[1],
            cache_read_tokens=tokens[2],
            cache_write_tokens=tokens[3],
            cost=(cost or 0) * delivery.share,
            unpriced_calls=int(cost is None),
            seconds=delivery.seconds,
        )
        return Reply(text, problem, usage)

    async def aclose(self) -> None:
        await self._line.aclose()
        await self._api.aclose()
