"""One story at a desk, with a clock and a consumer that keeps the contract."""

from datetime import UTC, datetime, timedelta
from itertools import count

from sumgate.agents.desk import Desk
from sumgate.schemas.article import Article
from sumgate.schemas.base import digest
from sumgate.schemas.events import Published, Rejected
from sumgate.schemas.messages import Arrival, Assignment, Decision, Refusal, ReviewAction, Takedown, Tick
from sumgate.schemas.story import Story
from sumgate.schemas.verdict import Attempt, CitedSentence

START = datetime(2026, 10, 13, 9, tzinfo=UTC)


class Newsroom:
    def __init__(self, **options):
        self.desk = Desk(**options)
        self.now = START
        self.story = None
        self.log = []
        self._ids = count()

    def take(self, message):
        step = self.desk.take(self.story, message, self.now)
        # Through JSON, as on Kafka and in a folder.
        self.story = step.story and Story.model_validate_json(step.story.model_dump_json())
        self.log += step.out
        self.last_message = message
        return step.out

    def arrive(self, body="first", replay=False, **fields):
        article = Article(id="a", body=body, **fields)
        return self.take(
            Arrival(message_id=self._id(), article_id="a", article=article, received_at=self.now, replay=replay)
        )

    def kill(self, status, **fields):
        return self.arrive("", status=status, **fields)

    def refuse(self, body="teaser", revision=None, reason="teaser"):
        name = self._id()
        rejected = Rejected(
            event_id=name,
            article_id="a",
            revision=revision,
            reason=reason,
            detail="",
            original=body,
            created_at=START,
        )
        return self.take(Refusal(message_id=name, article_id="a", rejected=rejected, source_hash=digest(body)))

    def decide(self, decision="publish", assignment=None, summary=None):
        assignment = assignment or self.all(Assignment)[-1]
        text = summary or f"{decision} {assignment.article.body}"
        attempt = Attempt(
            id=assignment.ticket,
            article_id="a",
            feed="default",
            revision=assignment.revision,
            round=assignment.round,
            attempt=assignment.attempt,
            model_sum="writer",
            model_judge="judge",
            rubric_version="r",
            judging_version="r",
            prompt_version="p",
            summary=text,
            sentences=(CitedSentence(text=text),),
            scores={"accuracy": 5},
            passed=decision == "publish",
            decision=decision,
            created_at=self.now,
        )
        return self.take(Decision(article_id="a", assignment=assignment, attempt=attempt))

    def action(self, action, edit=None, note=""):
        """As an editor who opens the story now would send it."""
        return ReviewAction(
            message_id=self._id(),
            article_id="a",
            action=action,
            version=self.story.version,
            editor="editor",
            note=note,
            article=self.all(Assignment)[-1].article,
            attempt=self.all(Attempt)[-1],
            edit=edit and (CitedSentence(text=edit),),
        )

    def take_down(self):
        return self.take(Takedown(message_id=self._id(), article_id="a", editor="legal"))

    def wait(self, **duration):
        self.now += timedelta(**duration)
        return self.take(Tick(article_id="a"))

    def all(self, kind):
        return [output for output in self.log if isinstance(output, kind)]

    @property
    def showing(self):
        newest = max(self.all(Published), key=lambda event: event.sequence, default=None)
        return newest and newest.summary

    def _id(self):
        return f"m{next(self._ids)}"
