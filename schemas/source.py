"""A source as numbered units, and a draft that cites them."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from pydantic import Field, JsonValue

from sumgate.schemas.base import Frozen

TITLE_ID = "title"
"""The evidence id of a source's title."""
UnitKind = Literal["sentence", "speech", "slide"]


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, a stretch of speech or a slide. `text` is `body[start:end]`."""

    id: str
    text: str
    start: int
    end: int
    kind: UnitKind = "sentence"


class UnitColumns(NamedTuple):
    """A source's units, field by field. An object for each would cost more than anything that is done with it."""

    ids: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()
    kinds: tuple[UnitKind, ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    """What a draft is written from and judged against."""

    body: str
    columns: UnitColumns
    title: str | None = None
    published: date | None = None
    language: str | None = None
    """ISO 639-1, as declared or detected."""
    context: str = ""
    """The gist of what came before, for a lecture. It is never evidence."""

    @property
    def units(self) -> list[Unit]:
        """Made anew on each use."""
        return list(map(Unit, *self.columns))


class Sentence(Frozen):
    text: str
    evidence: tuple[str, ...] = ()
    background: bool = False
    """General knowledge, marked as such. It needs no evidence where the rubric allows it."""
    extra: dict[str, JsonValue] = Field(default_factory=dict)
    """Fields of the item's own format, such as a note's list and confidence, carried untouched."""


class Draft(Frozen):
    sentences: tuple[Sentence, ...]
    flaws: tuple[str, ...] = ()
    """Where the draft's file or reply broke its format. The `schema` check reports each."""

    @property
    def text(self) -> str:
        return " ".join([sentence.text for sentence in self.sentences])
