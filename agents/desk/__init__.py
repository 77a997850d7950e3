"""The desk: a pure state machine per story that carries each decision out once.

A driver owes it three things: one story's messages one at a time; `Step.story` stored before any of
`Step.out` is sent; and a `Tick` once `Story.wake_at` has passed. Any message may be repeated.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sumgate.agents.desk.arrivals import rejection, take_article, take_notice, take_refusal
from sumgate.agents.desk.editors import take_action, take_takedown
from sumgate.agents.desk.replays import is_overtaken
from sumgate.agents.desk.sitting import Output, Sitting, remember
from sumgate.agents.desk.upsert import upsert
from sumgate.schemas.base import digest
from sumgate.schemas.messages import Arrival, Decision, DeskMessage, Refusal, ReviewAction, Takedown, Tick
from sumgate.schemas.story import Story

__all__ = ["Desk", "Output", "Step"]

_KEPT = ("working", "held", "taken_down")


@dataclass(frozen=True, slots=True)
class Step:
    story: Story | None
    """None to forget the story; the object that was passed in if nothing changed."""
    out: tuple[Output, ...] = ()


@dataclass(frozen=True, slots=True)
class Desk:
    retention: timedelta = timedelta(days=30)
    max_age: timedelta | None = None

    def take(self, story: Story | None, message: DeskMessage, now: datetime) -> Step:
        if is_overtaken(message, story):
            return Step(story)
        before = story or Story(article_id=message.article_id)
        sitting = Sitting(before, now)
        if isinstance(message, Tick):
            if before.wake_at is None or now < before.wake_at:
                return Step(story)
            if before.waiting is None:
                return Step(None)
            sitting.publish(before.waiting)
        elif isinstance(message, Decision):
            _take_decision(sitting, message)
        elif (name := digest(message.message_id)[:16]) not in before.heard:
            self._take_once(sitting, message)
            # A stated status that changes nothing now would do harm if it were redelivered after its opposite.
            states_status = isinstance(message, Arrival) and message.article.status is not None
            if sitting.story is not before or states_status or (sitting.out and story):
                sitting.set(heard=remember(before.heard, name))
        if sitting.story is before:
            return Step(story, tuple(sitting.out))
        sitting.set(wake_at=self._wake_at(sitting.story, now))
        return Step(sitting.story, tuple(sitting.out))

    def _take_once(self, sitting: Sitting, message: Arrival | Refusal | ReviewAction | Takedown) -> None:
        match message:
            case Arrival() if message.article.withdrawn:
                take_notice(sitting, message.article)
            case Arrival():
                take_article(sitting, message, self.max_age)
            case Refusal():
                take_refusal(sitting, message)
            case ReviewAction():
                take_action(sitting, message)
            case Takedown():
                take_takedown(sitting, message)

    def _wake_at(self, story: Story, now: datetime) -> datetime | None:
        if story.waiting is not None:
            return story.embargo
        return None if story.status in _KEPT else now + self.retention


def _take_decision(sitting: Sitting, decision: Decision) -> None:
    story, assignment, attempt = sitting.story, decision.assignment, decision.attempt
    article = assignment.article
    if assignment.ticket != story.ticket:
        if assignment.ticket in story.overtaken and story.status != "taken_down":
            sitting.set(overtaken=tuple(ticket for ticket in story.overtaken if ticket != assignment.ticket))
            sitting.out.append(attempt.model_copy(update={"decision": "overtaken"}))
        return
    sitting.set(ticket=None, attempt_id=attempt.id)
    sitting.out.append(attempt)
    attempts = (*assignment.earlier, attempt)
    if attempt.decision == "publish":
        sitting.publish(upsert(sitting, article, attempt, "checks" if attempt.scores is None else "judge"))
    elif attempt.decision == "revise":
        sitting.assign(article, assignment.attempt + 1, attempts, assignment.note)
    elif attempt.decision == "reject":
        sitting.out.append(rejection(sitting, article, attempt.reason, attempt.feedback, attempt.id))
        sitting.reject(attempt.reason)
    else:
        sitting.hold(article, attempts)
