"""Which model to call, where, and how hard."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr

from sumgate.schemas.base import Frozen


class ChatOptions(Frozen):
    provider: Literal["anthropic", "openai"]
    model: str
    base_url: str | None = None
    """None means the vendor's own API."""
    api_key: SecretStr | None = None
    concurrency: Annotated[int, Field(ge=1)] = 256
    """The most calls in flight. The controller finds the rate below it."""
    deadline: Annotated[float, Field(gt=0)] = 90
    """Seconds for one HTTP call, from connecting to its last byte."""
