"""From what the database holds to the messages that open a new round."""

import base64
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection

from sumgate.adapters.readers import ReadOptions, read_message
from sumgate.adapters.store import Store
from sumgate.adapters.store.replays import Choice, chosen_rejections, chosen_stories
from sumgate.adapters.store.statements import chunks
from sumgate.adapters.store.stories import History, story_in
from sumgate.agents.desk.arrivals import REJECTED_BY_EDITOR
from sumgate.batch import mappings
from sumgate.schemas.article import Article
from sumgate.schemas.base import utcnow
from sumgate.schemas.events import Rejected
from sumgate.schemas.messages import Arrival, Refusal


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    why: str


_ReadAgain = Callable[[Rejected], Article | Skipped]


def replays(store: Store, choice: Choice, reading: ReadOptions) -> Iterator[Arrival | Skipped]:
    with store.reading() as connection:
        ids = chosen_stories(connection, choice)
        read_again = partial(_read_again, reading, mappings.left_out(connection, reading.mapping))
    for some in chunks(ids, 100):
        with store.reading() as connection:
            histories = [story_in(connection, article_id) for article_id in some]
        yield from (_replay_story(history, choice, read_again) for history in histories if history)

    found = set(ids)
    with store.reading() as connection:
        for rejected in chosen_rejections(connection, choice):
            if rejected.article_id not in found:
                found |= {rejected.article_id} if rejected.article_id else set()
                yield _replay_input(connection, rejected, read_again, found)
    yield from (Skipped(name, "no such story matches") for name in choice.ids if name not in found)


def _replay_story(history: History, choice: Choice, read_again: _ReadAgain) -> Arrival | Skipped:
    name, standing = history.article_id, history.standing
    if standing is None or standing.status in ("withheld", "canceled", "taken_down"):
        return Skipped(name, f"it is {standing.status.replace('_', ' ') if standing else 'unknown'}")
    by_editor = standing.reason == REJECTED_BY_EDITOR and REJECTED_BY_EDITOR not in choice.reasons
    by_editor |= standing.status == "published" and bool(history.showing and history.showing.approved_by == "reviewer")
    if by_editor and not choice.ids:
        return Skipped(name, "an editor decided it; name its id to overrule that")
    article: Article | Skipped | None = history.article_of(standing.revision, standing.round)
    if article is None:
        # The newest word was rejected as input. The last good body is out of date, and must not take its place.
        inputs = [one for one in history.rejections if one.created_at <= standing.created_at]
        article = read_again(inputs[-1]) if inputs else Skipped(name, "its text is not stored")
        if isinstance(article, Skipped):
            return article
    assert isinstance(article, Article)
    if article.withdrawn:
        return _arrival(article)
    embargo = max(filter(None, (standing.embargo, article.embargo)), default=None)
    # With its revision named, the replay loses to a correction that the database has not heard of yet.
    return _arrival(article.model_copy(update={"revision": standing.revision, "status": None, "embargo": embargo}))


def _replay_input(
    connection: Connection, rejected: Rejected, read_again: _ReadAgain, found: set[str]
) -> Arrival | Skipped:
    article = read_again(rejected)
    if isinstance(article, Skipped):
        return article
    if article.id != rejected.article_id and (article.id in found or story_in(connection, article.id)):
        return Skipped(article.id, "the story has come in since this input was rejected")
    found.add(article.id)
    return _arrival(article)


def _read_again(reading: ReadOptions, left_out: list[str], rejected: Rejected) -> Article | Skipped:
    name = rejected.article_id or rejected.place
    if rejected.original is None:
        return Skipped(name, f"the input was not kept; send it again from {rejected.place or 'its source'}")
    if left_out:
        return Skipped(name, f"a run here was given --map {left_out[0]}, so give the replay a --map for that field too")
    as_text = rejected.original_encoding == "text"
    raw = rejected.original.encode() if as_text else base64.b64decode(rejected.original)
    options = reading.model_copy(update={"feed": rejected.feed or reading.feed})
    key = rejected.article_id.encode() if rejected.article_id else None
    message = read_message(raw, rejected.place, utcnow(), key, options)
    if isinstance(message, Refusal):
        return Skipped(name, f"it would be rejected again: {message.rejected.detail}")
    return message.article


def _arrival(article: Article) -> Arrival:
    return Arrival(
        message_id=uuid.uuid4().hex,
        article_id=article.id,
        article=article,
        place="replay",
        received_at=utcnow(),
        replay=True,
    )
