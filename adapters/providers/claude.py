"""Claude, through the `anthropic` SDK."""

import logging
import re
import sys
from collections.abc import Awaitable
from typing import Any

import anthropic
import httpx2
from pydantic_core import from_json

from sumgate.adapters.providers.api import THINKING_ROOM, Tokens, count, foreign_headers, spelt_out, to_bytes
from sumgate.adapters.providers.controller import Controller
from sumgate.adapters.providers.faults import Response
from sumgate.adapters.providers.options import ChatOptions
from sumgate.adapters.providers.wire import BROKEN_WIRE, Wire, may_be_proxied
from sumgate.agents.errors import BadSettings
from sumgate.agents.protocols import Prompt

log = logging.getLogger(__name__)

_NO_SCHEMAS = re.compile(r"output_config(\.format)?(?!\.?\w)|structured outputs?", re.IGNORECASE)
"""Not a complaint about one schema, whose path would go deeper."""
_PROBLEMS = {
    "refusal": "the model refused to answer",
    "max_tokens": "the reply was cut at max_tokens",
    "model_context_window_exceeded": "the prompt and the reply together are longer than the model's context",
    "schema_enforcement_failed": "the model could not keep to the reply's schema",
}


class Claude:
    warms_cache = True

    def __init__(self, options: ChatOptions) -> None:
        if not options.key:
            raise BadSettings(f"anthropic:{options.model} needs a key: set ANTHROPIC_API_KEY")
        self.id = options.model
        self.deprecated = False
        self.takes_batches = True
        self._options = options
        self._name = options.model
        self._takes_schema = True
        self._thinks = True
        self._low_effort = False
        self._most_tokens = sys.maxsize
        headers: dict[str, Any] = {
            name: f"Bearer {options.key}" if name.lower() == "authorization" else anthropic.omit
            for name in foreign_headers("ANTHROPIC", options.base_url)
        }
        tls = httpx2.create_ssl_context()
        self._http = anthropic.DefaultAioHttpClient(
            verify=tls,
            limits=httpx2.Limits(max_connections=options.concurrency, keepalive_expiry=30),
            follow_redirects=False,
            # The controller sets the deadline, and retries.
            timeout=None,
        )
        self.client = anthropic.AsyncAnthropic(
            api_key=options.key,
            base_url=options.base_url or "https://api.anthropic.com",
            default_headers=headers,
            max_retries=0,
            timeout=None,
            http_client=self._http,
        )
        self._url = self.client.base_url.join("v1/messages")
        self._headers = self._http.headers.copy()
        for name, value in {**self.client.auth_headers, **self.client.default_headers}.items():
            if isinstance(value, str) and not name.startswith("X-Stainless"):
                self._headers[name] = value
        self._wire = None if may_be_proxied(self._url) else Wire(self._url, self._headers, options.concurrency, tls)

    async def look_up(self) -> None:
        """Take the request options from the model's record. A gateway may not have one."""
        errors = 0

        async def retrieve() -> httpx2.Response:
            return (await self.client.models.with_raw_response.retrieve(self._name)).http_response

        async def send() -> Response:
            nonlocal errors
            response = await exchange(retrieve())
            errors += response.status == 500
            # Some gateways answer so for a route that they lack, and that outage would never end.
            return Response(404, b"") if response.status == 501 or errors > 2 else response

        record, _ = await Controller(self._options).call(send)
        if record.status == 401:
            raise self._options.stop(record.message)
        if record.message.startswith("HTTP 404: model:"):
            raise BadSettings(f"the API knows no model named {self._name}")
        try:
            model = from_json(record.content) if record.outcome == "ok" else None
        except ValueError:
            model = None
        if isinstance(model, dict):
            self._learn(model)
        else:
            log.info("%s", self._options.tell("the API does not describe the model, so its thinking stays as it is"))

    def _learn(self, model: dict[str, Any]) -> None:
        if model.get("lifecycle") == "retired":
            raise BadSettings(f"{self._name} is retired: choose a current model")
        if isinstance(model.get("id"), str):
            self.id = model["id"]
        self.deprecated = model.get("lifecycle") == "deprecated"
        if self.deprecated:
            log.warning("%s is deprecated; it retires %s", self.id, model.get("retires_at") or "on a date not yet set")
        self._most_tokens = count(model, "max_tokens") or sys.maxsize
        able = model.get("capabilities")
        self._takes_schema = _supports(able, "structured_outputs") is not False
        self.takes_batches = _supports(able, "batch") is not False
        self._thinks = not _supports(able, "thinking", "types", "disabled")
        self._low_effort = bool(_supports(able, "effort") and _supports(able, "effort", "low") is not False)

    def encode(self, prompt: Prompt) -> bytes:
        system = prompt.system if self._takes_schema else spelt_out(prompt)
        body: dict[str, Any] = {
            "model": self._name,
            "max_tokens": min(prompt.max_tokens + THINKING_ROOM * self._thinks, self._most_tokens),
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": prompt.user}],
        }
        config: dict[str, Any] = {"effort": "low"} if self._low_effort else {}
        if self._takes_schema:
            config["format"] = {"type": "json_schema", "schema": prompt.schema}
        if config:
            body["output_config"] = config
        if not self._thinks:
            body["thinking"] = {"type": "disabled"}
        return to_bytes(body)

    async def send(self, body: bytes) -> Response:
        if self._wire:
            return await self._wire.post(body)
        return await exchange(self._http.send(httpx2.Request("POST", self._url, headers=self._headers, content=body)))

    def adapt(self, refusal: Response) -> None:
        message = refusal.message
        if "effort" in message:
            self._low_effort = False
        elif "thinking" in message:
            self._thinks = True
        elif _NO_SCHEMAS.search(message) and self._takes_schema:
            log.warning("%s", self._options.tell(f"the schema goes in the prompt from now on. {message}"))
            self._takes_schema = self._low_effort = False

    def read(self, answer: Any) -> tuple[str | None, str]:
        stop = answer["stop_reason"]
        if stop != "end_turn":
            return None, _PROBLEMS.get(stop) or f"the reply ended with {str(stop)[:40]!r}"
        texts = [block["text"] for block in answer["content"] if block["type"] == "text"]
        return (texts[-1], "") if texts and isinstance(texts[-1], str) else (None, "the reply holds no text")

    def tokens(self, answer: Any) -> Tokens:
        usage = answer.get("usage")
        return (
            count(usage, "input_tokens"),
            count(usage, "output_tokens"),
            count(usage, "cache_read_input_tokens"),
            count(usage, "cache_creation_input_tokens"),
        )

    async def aclose(self) -> None:
        if self._wire:
            await self._wire.aclose()
        await self.client.close()


async def exchange(call: Awaitable[httpx2.Response]) -> Response:
    try:
        response = await call
    except anthropic.APIStatusError as error:
        response = error.response
    except (anthropic.APIConnectionError, *BROKEN_WIRE) as error:
        return Response.unreachable(error)
    return Response(response.status_code, response.content, response.headers)


def _supports(node: Any, *path: str) -> bool | None:
    for name in (*path, "supported"):
        node = node.get(name) if isinstance(node, dict) else None
    return node if isinstance(node, bool) else None
