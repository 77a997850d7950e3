"""Attempts for a monitor to observe, on a clock that the test moves."""

import uuid
from datetime import UTC, datetime, timedelta

from prometheus_client.parser import text_string_to_metric_families

from sumgate.agents.monitor import Monitor, MonitorOptions
from sumgate.schemas.baseline import NewNormal
from sumgate.schemas.journal import StoryUpdate
from sumgate.schemas.verdict import Attempt

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def attempt(passed=True, composite=4.5, *, at=NOON, **fields):
    name = uuid.uuid4().hex
    usual = {
        "id": name,
        "article_id": name,
        "feed": "wire",
        "revision": 1,
        "round": 1,
        "attempt": 1,
        "model_sum": "writer",
        "model_judge": "judge",
        "rubric_version": "news@1",
        "judging_version": "v1",
        "prompt_version": "p1",
        "summary": "",
        "scores": None if composite is None else {"accuracy": composite},
        "decision": "publish" if passed else "revise",
    }
    return Attempt(**usual | fields, passed=passed, composite=composite, created_at=at)


def update(article_id, status, *, at=NOON, **fields):
    usual = {"version": 1, "revision": 1, "round": 1, "feed": "wire", "previous": None, "live": False}
    return StoryUpdate(**usual | fields, id=uuid.uuid4().hex, article_id=article_id, status=status, created_at=at)


def samples(text, name, **labels):
    """The samples of that name, in a `/metrics` page, that have these labels."""
    return [
        sample
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == f"sumgate_{name}" and labels.items() <= sample.labels.items()
    ]


def total(text, name, **labels):
    return sum(sample.value for sample in samples(text, name, **labels))


class Wire:
    def __init__(self, **options):
        self.now = NOON
        self.monitor = Monitor(MonitorOptions(**options), lambda: self.now)

    def wait(self, **span):
        self.now += timedelta(**span)

    def one(self, *outcome, **fields):
        return self.monitor.observe(attempt(*outcome, **{"at": self.now} | fields))

    def run(self, count, *, bad=0.05, composite=4.5, **fields):
        """That many first attempts, with the failures evenly spread."""
        for number in range(count):
            failed = int((number + 1) * bad + 1e-9) > int(number * bad + 1e-9)
            self.one(not failed, 2.5 if failed else composite + (number % 3 - 1) / 2, **fields)

    def accept(self, feed="wire"):
        self.monitor.observe(NewNormal(id=uuid.uuid4().hex, feed=feed, editor="ana", created_at=self.now))

    def tally(self, window, population="first", feed="wire", judge="judge/v1"):
        return {row[:4]: row.tally for row in self.monitor.figures()}[judge, feed, population, window]

    def standing(self, feed="wire", judge="judge/v1"):
        return {row[:2]: row for row in self.monitor.drift()}[feed, judge]

    @property
    def alarms(self):
        return {row.feed for row in self.monitor.drift() if row.alarm}
