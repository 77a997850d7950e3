"""Reads the input topic and re-keys it by story, in each partition's order."""

from contextlib import suppress
from datetime import UTC, datetime

from pydantic import ValidationError

from sumgate.adapters.readers import ReadOptions, read_message
from sumgate.schemas.base import utcnow
from sumgate.schemas.events import Rejected
from sumgate.schemas.messages import Arrival, Refusal
from sumgate.stream.cluster import room
from sumgate.stream.decoding import place_of
from sumgate.stream.delivery import Message, Stage
from sumgate.stream.outbox import REFUSED, Record, for_desk
from sumgate.stream.topics import Topic

_YEAR_9000 = 221_845_392_000


async def attach(stage: Stage, reading: ReadOptions) -> None:
    most = (await room(stage.options)).article

    async def take(messages: list[Message]) -> None:
        await stage.send([_fitted(_read(message, reading), most) for message in messages])

    stage.batches([Topic.ARTICLES], take)


def _read(message: Message, reading: ReadOptions) -> Arrival | Refusal:
    if REFUSED in message.headers:
        with suppress(ValidationError):
            return Refusal.model_validate_json(message.value or b"")
    # The record's own time makes a redelivery identical, but a producer may leave it out or make it up.
    seconds = (message.timestamp or 0) / 1000
    received_at = datetime.fromtimestamp(seconds, UTC) if 0 < seconds < _YEAR_9000 else utcnow()
    return read_message(message.value, place_of(message), received_at, message.key, reading)


def _fitted(message: Arrival | Refusal, most: int) -> Record:
    record = for_desk(message)
    if (size := len(record.value or b"")) <= most:
        return record
    if isinstance(message, Refusal):
        return for_desk(message.model_copy(update={"rejected": message.rejected.model_copy(update={"original": None})}))
    article = message.article
    rejected = Rejected(
        event_id=message.message_id,
        article_id=article.id,
        revision=article.revision,
        feed=article.feed,
        reason="oversized",
        detail=f"The article takes {size:,} bytes, and the topics' max.message.bytes leaves room for {most:,}.",
        place=message.place,
        created_at=message.received_at,
    )
    return for_desk(
        Refusal(
            message_id=message.message_id, article_id=article.id, rejected=rejected, source_hash=article.source_hash
        )
    )
