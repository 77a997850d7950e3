"""The desk against a plain model of the newest word, under any order and duplication of messages."""

from datetime import timedelta

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from sumgate.schemas.events import Published
from sumgate.schemas.messages import Assignment
from sumgate.schemas.verdict import Attempt
from tests.desk.newsroom import START, Newsroom

REVISIONS = st.integers(1, 4)
EMBARGOES = {2: START + timedelta(hours=2), 4: START + timedelta(hours=5)}


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.room = Newsroom()
        self.sent = []
        self.opened = []
        self.arrived = set()
        self.newest = 0
        self.withheld_at = 0
        self.dead = False

    def _note(self):
        self.sent.append(self.room.last_message)

    @rule(revision=REVISIONS, explicit=st.booleans())
    def arrive(self, revision, explicit):
        status = "usable" if explicit and revision % 2 and revision not in self.arrived else None
        self.room.arrive(f"body {revision}", revision=revision, embargo=EMBARGOES.get(revision), status=status)
        self.arrived.add(revision)
        self.newest = max(self.newest, revision)
        self._note()

    @rule(revision=REVISIONS)
    def withhold(self, revision):
        self.room.kill("withheld", revision=revision)
        self.withheld_at = max(self.withheld_at, revision)
        self._note()

    @precondition(lambda self: len(self.sent) > 8)
    @rule(for_good=st.booleans())
    def kill(self, for_good):
        self.room.take_down() if for_good else self.room.kill("canceled")
        self.dead = True
        self._note()

    @precondition(lambda self: self.room.all(Assignment))
    @rule(data=st.data(), decision=st.sampled_from(["publish", "publish", "revise", "hold", "reject"]))
    def decide(self, data, decision):
        assignment = data.draw(st.sampled_from(self.room.all(Assignment)[-3:]))
        self.room.decide(decision, assignment, f"{decision} {len(self.sent)}")
        self._note()

    @precondition(lambda self: self.room.all(Attempt))
    @rule(action=st.sampled_from(["approve", "reject", "send_back", "retract"]))
    def open_in_the_review_page(self, action):
        self.opened.append(self.room.action(action))

    @precondition(lambda self: self.opened)
    @rule()
    def act(self):
        self.room.take(self.opened.pop())
        self._note()

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def redeliver(self, data):
        before = self.room.all(Published)
        self.room.take(data.draw(st.sampled_from(self.sent)))
        assert self.room.all(Published) == before

    @rule(minutes=st.sampled_from([0, 30, 120]))
    def tick(self, minutes):
        self.room.wait(minutes=minutes)
        assert self.room.story is None or self.room.story.waiting is None or self.room.now < self.room.story.embargo

    @invariant()
    def events_are_in_order_and_never_early(self):
        events = self.room.all(Published)
        sequences = [event.sequence for event in events]
        assert sequences == sorted(set(sequences))
        assert len({event.event_id for event in events}) == len(events)
        for event in self._upserts():
            assert event.created_at >= EMBARGOES.get(event.revision, START)

    @invariant()
    def each_revision_has_one_summary_and_a_failed_one_needs_an_editor(self):
        revisions = [event.revision for event in self._upserts()]
        assert revisions == sorted(set(revisions))
        assert all(event.summary.startswith("publish") or event.approved_by == "reviewer" for event in self._upserts())

    @invariant()
    def each_attempt_is_logged_once(self):
        ids = [attempt.id for attempt in self.room.all(Attempt)]
        assert len(ids) == len(set(ids))

    @invariant()
    def the_newest_word_wins(self):
        story = self.room.story
        if self.dead or 0 < self.withheld_at >= self.newest:
            assert self.room.showing is None
            assert (story.ticket, story.waiting) == (None, None)
        elif self.newest:
            assert story.revision == self.newest
            assert story.status != "withheld"
            assert (story.status == "working") == (story.ticket is not None)
            if self.room.showing and story.status not in ("working", "embargoed"):
                assert self._upserts()[-1].revision == self.newest
            assert story.status != "published" or self.room.showing

    def _upserts(self):
        return [event for event in self.room.all(Published) if event.action == "upsert"]


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=200, stateful_step_count=40)
