"""A record becomes what the desk is told: an arrival, or a refusal."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from sumgate.adapters.readers.articles import Reading
from sumgate.adapters.readers.options import ReadOptions
from sumgate.adapters.readers.record import Record
from sumgate.agents.errors import SkipArticle
from sumgate.agents.intake import keep_original, storable
from sumgate.schemas.base import digest
from sumgate.schemas.events import Rejected
from sumgate.schemas.messages import Arrival, Refusal

_Value = TypeVar("_Value")


def take_in(record: Record, options: ReadOptions, message_id: str, place: str, now: datetime) -> Arrival | Refusal:
    reading = Reading(record, options)
    try:
        article = reading.article()
    except SkipArticle as fault:
        return _refusal(fault, reading, record, message_id, place, now)
    return Arrival(
        message_id=message_id, article_id=article.id, article=article, place=place, line=record.line, received_at=now
    )


def _refusal(
    fault: SkipArticle, reading: Reading, record: Record, message_id: str, place: str, now: datetime
) -> Refusal:
    story = _if_readable(reading.id)
    body = _if_readable(lambda: reading.body[0])
    original, encoding = (None, "text") if record.original is None else keep_original(_as_sent(record.original))
    rejected = Rejected(
        event_id=digest("rejected", message_id),
        article_id=story,
        revision=_if_readable(reading.revision),
        feed=_if_readable(reading.feed),
        reason=fault.reason,
        detail=storable(str(fault)),
        place=place,
        line=record.line,
        original=original,
        original_encoding=encoding,
        created_at=now,
    )
    return Refusal(
        message_id=message_id,
        article_id=story or f"refused:{message_id}",
        rejected=rejected,
        # Where the body cannot be read, the input stands for it: it is no version that the desk has seen.
        source_hash=digest(record.original if body is None or (record.fault and not body) else body),
    )


def _if_readable(read: Callable[[], _Value]) -> _Value | None:
    try:
        return read()
    except SkipArticle:
        return None


def _as_sent(original: str) -> bytes:
    try:
        return original.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        # A lone surrogate that a JSON escape gave goes back to being that escape.
        return original.encode(errors="backslashreplace")
