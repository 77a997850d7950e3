"""What differs between vendors, and the little that their wire formats share."""

import json
import os
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Protocol

from pydantic_core import to_json

from sumgate.adapters.providers.faults import Response
from sumgate.agents.protocols import Prompt

Send = Callable[[], Awaitable[Response]]
Tokens = tuple[int, int, int, int]
"""Fresh input, output, read from the cache, written to it."""

THINKING_ROOM = 4096


class Api(Protocol):
    id: str
    deprecated: bool
    warms_cache: bool
    """Whether a prefix costs extra until its first reply, so that a burst should wait for one."""

    def encode(self, prompt: Prompt) -> bytes: ...

    async def send(self, body: bytes) -> Response:
        """One HTTP call. A fault comes back as a response, not as an exception."""

    def adapt(self, refusal: Response) -> None:
        """Do without an optional parameter that the server has turned down, if that is what this is."""

    def read(self, answer: Any) -> tuple[str | None, str]:
        """The text, or else why there is none. An answer of the wrong shape raises what indexing it raises."""

    def tokens(self, answer: Any) -> Tokens: ...

    async def aclose(self) -> None: ...


class Delivery(NamedTuple):
    response: Response
    seconds: float
    share: float = 1
    """Of the list price."""


class Line(Protocol):
    async def deliver(self, prompt: Prompt, body: bytes) -> Delivery:
        """Waits out every fault that waiting can cure: the outcome is `ok`, `refused` or `fatal`."""

    async def aclose(self) -> None: ...


def to_bytes(body: dict[str, Any]) -> bytes:
    try:
        return to_json(body)
    except ValueError:
        # Half of a surrogate pair has no UTF-8, and the APIs refuse its escape too.
        return json.dumps(body, ensure_ascii=False).encode(errors="replace")


def foreign_headers(vendor: str, base_url: str | None) -> list[str]:
    """Headers that the SDK takes from the environment, where they are meant for another host and may hold its key."""
    if (base_url or "").rstrip("/") == os.environ.get(f"{vendor}_BASE_URL", "").rstrip("/"):
        return []
    lines = os.environ.get(f"{vendor}_CUSTOM_HEADERS", "").splitlines()
    return [line.partition(":")[0].strip() for line in lines if ":" in line]


def spelt_out(prompt: Prompt) -> str:
    """The system prompt for a model that cannot be held to a schema."""
    schema = json.dumps(prompt.schema, separators=(",", ":"))
    return f"{prompt.system}\n\nReply with one JSON object and nothing else. It must match this JSON Schema:\n{schema}"


def count(usage: Any, name: str) -> int:
    """A token count that a gateway may have left out."""
    value = usage.get(name) if isinstance(usage, dict) else None
    return value if isinstance(value, int) and value > 0 else 0
