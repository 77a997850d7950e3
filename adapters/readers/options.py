"""What a user can say about their input."""

from typing import Literal

from pydantic import Field

from sumgate.schemas.base import Frozen

Format = Literal["json", "csv", "feed", "html", "markdown", "text"]


class ReadOptions(Frozen):
    mapping: dict[str, str] = Field(default_factory=dict)
    """Our field's name to theirs. A dotted name reaches into an object; an empty one switches the field off."""
    feed: str | None = None
    """The feed of articles that name none."""
    format: Format | None = None
    """Otherwise the file's extension decides, and failing that its first characters."""
    encoding: str = "utf-8"
    date_order: Literal["dmy", "mdy"] | None = None
    """How to read 01/02/2024. Without it such a date is refused."""
