"""Any server with OpenAI's chat completions, through the `openai` SDK."""

import logging
import re
from collections.abc import Awaitable
from typing import Any

import httpx2
import openai

from sumgate.adapters.providers import ollama
from sumgate.adapters.providers.api import THINKING_ROOM, Tokens, count, foreign_headers, spelt_out, to_bytes
from sumgate.adapters.providers.faults import Response
from sumgate.adapters.providers.options import ChatOptions
from sumgate.adapters.providers.wire import BROKEN_WIRE
from sumgate.agents.errors import BadSettings
from sumgate.agents.protocols import Prompt

log = logging.getLogger(__name__)

_FORMATS = ("json_schema", "json_object", None)
_ABOUT_FORMAT = re.compile(r"response[_ ]format|schema|json[_ ](object|mode)|structured output|grammar", re.IGNORECASE)
_ABOUT_LIMIT = re.compile(r"max_(\w+_)?tokens|output tokens|the completion|maximum context length", re.IGNORECASE)
_PROBLEMS = {"length": "the reply was cut at max_tokens", "content_filter": "the model refused to answer"}


class OpenAICompatible:
    deprecated = False
    warms_cache = False

    def __init__(self, options: ChatOptions) -> None:
        if not options.key and options.base_url is None:
            raise BadSettings(
                f"openai:{options.model} needs a base URL or a key: set SUMGATE_JUDGE_BASE_URL or "
                "SUMGATE_JUDGE_API_KEY for the judge, and SUMGATE_SUMMARIZER_BASE_URL or _API_KEY for the summarizer"
            )
        self.id = options.model
        self._format = 0
        self._limit_name: str | None = "max_tokens" if options.base_url else "max_completion_tokens"
        headers: dict[str, Any] = dict.fromkeys(foreign_headers("OPENAI", options.base_url), openai.omit)
        if options.base_url:
            headers |= dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
        headers["Authorization"] = f"Bearer {options.key or 'none'}"
        self._client = openai.AsyncOpenAI(
            # Left to itself the SDK would send OPENAI_API_KEY to whichever host this is.
            api_key=options.key or "none",
            base_url=options.base_url or "https://api.openai.com/v1",
            default_headers=headers,
            max_retries=0,
            timeout=None,
            http_client=openai.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=options.concurrency, keepalive_expiry=4), follow_redirects=False
            ),
        )

    def encode(self, prompt: Prompt) -> bytes:
        kind = _FORMATS[self._format]
        body: dict[str, Any] = {
            "model": self.id,
            "messages": [
                {"role": "system", "content": prompt.system if kind == "json_schema" else spelt_out(prompt)},
                {"role": "user", "content": prompt.user},
            ],
        }
        if self._limit_name:
            body[self._limit_name] = prompt.max_tokens + THINKING_ROOM
        if kind == "json_schema":
            body["response_format"] = {"type": kind, kind: {"name": "reply", "strict": True, "schema": prompt.schema}}
        elif kind:
            body["response_format"] = {"type": kind}
        return to_bytes(body)

    async def send(self, body: bytes) -> Response:
        response = await _exchange(self._client.post("/chat/completions", cast_to=httpx2.Response, content=body))
        if ollama.FINGERPRINT in response.content:
            url = str(self._client.base_url.join("../api/ps"))
            return await ollama.unless_cut(
                response, self.id, lambda: _exchange(self._client.get(url, cast_to=httpx2.Response))
            )
        return response

    def adapt(self, refusal: Response) -> None:
        message = refusal.message
        if _ABOUT_LIMIT.search(message) and self._limit_name:
            renamed = self._limit_name == "max_tokens" and "max_completion_tokens" in message and not refusal.too_long
            # With no limit, a server allows what is left of its context.
            self._limit_name = "max_completion_tokens" if renamed else None
        elif _ABOUT_FORMAT.search(message) and not refusal.too_long and _FORMATS[self._format]:
            log.warning("%s refuses %s, so the schema goes in the prompt", self.id, _FORMATS[self._format])
            self._format += 1

    def read(self, answer: Any) -> tuple[str | None, str]:
        choice = answer["choices"][0]
        finish = "content_filter" if choice["message"].get("refusal") else choice["finish_reason"]
        if finish != "stop":
            return None, _PROBLEMS.get(finish) or f"the reply ended with {str(finish)[:40]!r}"
        text = choice["message"]["content"]
        return (text, "") if text and isinstance(text, str) else (None, "the reply holds no text")

    def tokens(self, answer: Any) -> Tokens:
        usage = answer.get("usage")
        prompt = count(usage, "prompt_tokens")
        cached = min(prompt, count(prompt and usage.get("prompt_tokens_details"), "cached_tokens"))
        # Gemini bills thinking as output but counts it only in the total.
        output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
        return prompt - cached, output, cached, 0

    async def aclose(self) -> None:
        await self._client.close()


async def _exchange(call: Awaitable[httpx2.Response]) -> Response:
    try:
        response = await call
    except openai.APIStatusError as error:
        response = error.response
    except (openai.APIConnectionError, *BROKEN_WIRE) as error:
        return Response.unreachable(error)
    return Response(response.status_code, response.content, response.headers)
