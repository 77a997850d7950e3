"""Ollama cuts a prompt that is longer than its context, and answers as if nothing had happened."""

from collections.abc import Awaitable, Callable

from pydantic_core import from_json

from sumgate.adapters.providers.faults import Response

FINGERPRINT = b'"fp_ollama"'
_DEFAULT_CONTEXTS = {2**power for power in range(11, 20)}


async def unless_cut(response: Response, model: str, running: Callable[[], Awaitable[Response]]) -> Response:
    """The response, or a refusal if the model did not see all of the prompt. `running` fetches `/api/ps`."""
    try:
        answer = from_json(response.content)
        read, total = int(answer["usage"]["prompt_tokens"]), int(answer["usage"]["total_tokens"])
        finished = answer["choices"][0]["finish_reason"] == "stop"
    except (ValueError, LookupError, TypeError):
        return response
    context = _context((await running()).content, model) or (read if read in _DEFAULT_CONTEXTS else None)
    # A reply that outgrows the context pushes part of the prompt out too.
    if context is None or (total if finished else read) < context:
        return response
    return Response(413, b"the prompt is too long for a context of %d tokens: raise OLLAMA_CONTEXT_LENGTH" % context)


def _context(running: bytes, model: str) -> int | None:
    try:
        contexts = {row["name"]: int(row["context_length"]) for row in from_json(running)["models"]}
    except (ValueError, LookupError, TypeError):
        return None
    return contexts.get(model) or contexts.get(f"{model}:latest")
