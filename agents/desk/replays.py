"""A replay must never take the place of a newer word on its story."""

from datetime import datetime

from sumgate.schemas.article import Article
from sumgate.schemas.messages import Arrival, DeskMessage
from sumgate.schemas.story import Story


def is_overtaken(message: DeskMessage, story: Story | None) -> bool:
    """Old input with no revision would pass for a correction of the story that has come in since."""
    if not (isinstance(message, Arrival) and message.replay and story):
        return False
    return message.article.revision is None and not message.article.withdrawn and story.revision is not None


def as_replayed(article: Article, revision: int, embargo: datetime | None) -> Article:
    """With its revision named, the replay loses to a correction that the database has not heard of yet."""
    embargo = max(filter(None, (embargo, article.embargo)), default=None)
    return article.model_copy(update={"revision": revision, "status": None, "embargo": embargo})
