"""What a user can say about their input."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from sumgate.schemas.base import Frozen

Format = Literal["json", "csv", "feed", "html", "markdown", "text"]
DateOrder = Literal["dmy", "mdy"]


class ReadOptions(Frozen):
    mapping: dict[str, str] = Field(default_factory=dict)
    """Our field's name to theirs. A dotted name reaches into an object; an empty one switches the field off."""
    feed: Annotated[str, Field(max_length=200)] | None = None
    """The feed of articles that name none."""
    format: Format | None = None
    """Otherwise the file's extension decides, and failing that its first characters."""
    encoding: str = "utf-8-sig"
    """A byte-order mark overrides it, and so does a feed's own declaration."""
    date_order: DateOrder | None = None
    """How to read 01/02/2024. Without it such a date is refused."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"{name!r} is not a text encoding") from None
        return name


DEFAULT_OPTIONS = ReadOptions()
