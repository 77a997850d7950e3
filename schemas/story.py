"""What the desk remembers of a story. It holds no article, so a million of them fit in memory."""

from datetime import datetime
from typing import Literal

from sumgate.schemas.base import Frozen
from sumgate.schemas.events import Published
from sumgate.schemas.journal import Status


class Story(Frozen):
    article_id: str
    feed: str = "default"
    status: Status | None = None
    reason: str = ""
    version: int = 0
    """Rises with every change that an editor would care about."""

    revision: int | None = None
    inferred: bool = False
    """The desk numbered this revision itself."""
    source_hash: str = ""
    """Of this revision's body; empty while only a notice or a refusal has named the revision."""
    said_usable: bool = False
    """This revision came with an explicit `usable`, so a copy of it is not news of a lifting."""
    bodies: tuple[str, ...] = ()
    refused_bodies: tuple[str, ...] = ()
    drafts: tuple[str, ...] = ()
    heard: tuple[str, ...] = ()
    """Recent messages that must not act twice."""

    round: int = 0
    """Counted from 1 in each revision."""
    ticket: str | None = None
    """The attempt that the desk is waiting for."""
    overtaken: tuple[str, ...] = ()
    """Attempts that no longer count but are still owed a row in the log."""
    attempt_id: str | None = None
    received_at: datetime | None = None

    embargo: datetime | None = None
    waiting: Published | None = None
    """Approved, and kept back by the embargo."""

    sequence: int = 0
    shown: Literal["nothing", "summary", "retraction"] = "nothing"
    shown_revision: int = 0
    wake_at: datetime | None = None
    """When the story wants a tick: to be released, or to be forgotten."""
