"""The moves that the desk can make on one story, and the events that each gives off."""

from datetime import datetime
from typing import Any

from sumgate.schemas.article import Article
from sumgate.schemas.base import digest
from sumgate.schemas.events import Published, Rejected, Review
from sumgate.schemas.journal import ActionRecord, Status, StoryUpdate
from sumgate.schemas.messages import Assignment
from sumgate.schemas.story import Story
from sumgate.schemas.verdict import Attempt

Output = Assignment | Published | Review | Rejected | Attempt | StoryUpdate | ActionRecord

MEMORY = 100
"""How many bodies, drafts and messages of one story are remembered."""


def remember(known: tuple[str, ...], name: str) -> tuple[str, ...]:
    """A name that comes back goes last again."""
    return (*(other for other in known if other != name), name)[-MEMORY:]


class Sitting:
    """One message's worth of work on one story."""

    def __init__(self, story: Story, now: datetime) -> None:
        self.story = story
        self.now = now
        self.out: list[Output] = []

    def set(self, **changes: Any) -> None:
        self.story = self.story.model_copy(update=changes)

    @property
    def revision(self) -> int:
        return self.story.revision or 0

    @property
    def under_embargo(self) -> bool:
        return self.story.embargo is not None and self.now < self.story.embargo

    def abandon_work(self) -> None:
        story = self.story
        overtaken = remember(story.overtaken, story.ticket) if story.ticket else story.overtaken
        self.set(ticket=None, overtaken=overtaken, waiting=None)

    def open_round(self, article: Article, received_at: datetime) -> None:
        self.abandon_work()
        self.set(round=self.story.round + 1, attempt_id=None, received_at=received_at)
        self.stand("working", article=article)

    def assign(
        self,
        article: Article,
        attempt: int = 1,
        earlier: tuple[Attempt, ...] = (),
        note: str = "",
        stale_at: datetime | None = None,
    ) -> None:
        story = self.story
        # The version comes from the clock, so a story that expired and came back gets new tickets.
        ticket = digest(story.article_id, self.revision, story.round, attempt, story.version)
        self.set(ticket=ticket)
        self.out.append(
            Assignment(
                ticket=ticket,
                article_id=story.article_id,
                article=article,
                revision=self.revision,
                round=story.round,
                attempt=attempt,
                earlier=earlier,
                note=note,
                received_at=story.received_at or self.now,
                stale_at=stale_at,
            )
        )

    def publish(self, upsert: Published) -> None:
        if self.under_embargo:
            self.set(waiting=upsert)
            self.stand("embargoed")
        else:
            self.set(waiting=None, shown="summary", shown_revision=self.revision)
            self.stand("published", event=self._send(upsert))

    def hold(self, article: Article, attempts: tuple[Attempt, ...]) -> None:
        last = attempts[-1]
        self.stand("held", last.reason, event=self._retract_if_outdated("correction_held"))
        self.out.append(
            Review(
                event_id=digest("review", last.id),
                article_id=article.id,
                revision=self.revision,
                version=self.story.version,
                feed=article.feed,
                reason=last.reason,
                feedback=last.feedback,
                summary=last.summary,
                article=article,
                attempts=attempts,
                created_at=self.now,
            )
        )

    def reject(self, reason: str) -> None:
        self.abandon_work()
        self.stand("rejected", reason, event=self._retract_if_outdated("correction_rejected"))

    def withdraw(self, status: Status) -> None:
        """Kill the story. Consumers hear of it even if it is unknown here, since its state may have expired."""
        self.abandon_work()
        shown = self.story.shown
        # Even the id of an embargoed story is kept from the publish topic.
        silent = shown == "retraction" or (shown == "nothing" and self.under_embargo)
        self.stand(status, event=None if silent else self.retract(status))

    def retract(self, reason: str) -> Published:
        self.set(shown="retraction")
        return self._send(
            Published(
                event_id="",
                action="retract",
                article_id=self.story.article_id,
                revision=self.revision,
                sequence=0,
                feed=self.story.feed,
                reason=reason,
                created_at=self.now,
            )
        )

    def stand(
        self, status: Status, reason: str = "", *, article: Article | None = None, event: Published | None = None
    ) -> None:
        """Give the story its new standing and put it in the journal."""
        previous = self.story.status
        self.set(status=status, reason=reason, version=self._after(self.story.version))
        story = self.story
        self.out.append(
            StoryUpdate(
                id=digest("story", story.article_id, story.version),
                article_id=story.article_id,
                version=story.version,
                revision=self.revision,
                round=story.round,
                feed=story.feed,
                status=status,
                previous=previous,
                reason=reason,
                live=story.shown == "summary",
                article=article,
                attempt_id=story.attempt_id,
                event=event,
                received_at=story.received_at,
                embargo=story.embargo,
                created_at=self.now,
            )
        )

    def _retract_if_outdated(self, reason: str) -> Published | None:
        outdated = self.story.shown == "summary" and self.story.shown_revision < self.revision
        return self.retract(reason) if outdated else None

    def _send(self, event: Published) -> Published:
        sequence = self._after(self.story.sequence)
        self.set(sequence=sequence)
        stamp = {"sequence": sequence, "event_id": digest(event.article_id, sequence), "created_at": self.now}
        event = event.model_copy(update=stamp)
        self.out.append(event)
        return event

    def _after(self, previous: int) -> int:
        """Follows the clock, so that it keeps rising after a story's state has expired."""
        return max(previous + 1, int(self.now.timestamp() * 1000))
