"""`sumgate replay` of rejected input, against a worker that has a mapping of its own. The tests share it."""

import json
import sqlite3
from contextlib import closing

import pytest

from benchmarks.newswire import story
from tests.support.cluster import Deployment
from tests.support.programs import wait_for

pytestmark = pytest.mark.slow

LATER = "2999-01-01T00:00:00Z"
AMBIGUOUS = {"published_at": "03/04/2026"}


@pytest.fixture(scope="module")
def kafka(broker, tmp_path_factory):
    with Deployment(broker, "replay", tmp_path_factory.mktemp("replay"), SUMGATE_PARTITIONS="1") as deployment:
        mapping = json.dumps({"embargo": "zeit"})
        deployment.worker("intake", "desk", "recorder", SUMGATE_MAPPING=mapping).ready()
        yield deployment


def settle(kafka):
    """Until all that was sent is in the database."""
    for stage, topics in (("intake", ["articles"]), ("desk", ["arrivals", "decisions"]), ("recorder", ["journal"])):
        wait_for(lambda s=stage, t=topics: sum(kafka.committed(s).values()) == sum(map(kafka.count, t)), 120, stage)


def replay(kafka, *arguments):
    settle(kafka)
    done = kafka.command("replay", *arguments)
    settle(kafka)
    return done


def assigned(kafka, name):
    return [(job["revision"], job["article"].get("embargo")) for job in kafka.events("assignments", name)]


def test_the_workers_own_mapping_still_keeps_a_story_back(kafka):
    unnumbered = {"id": "bare", "body": story("bare")["body"], "zeit": LATER}
    kafka.send(unnumbered | AMBIGUOUS, story("numbered", revision=3) | AMBIGUOUS | {"zeit": LATER})
    assert replay(kafka, "bare", "numbered", "--date-order", "dmy").returncode == 0
    assert (assigned(kafka, "bare"), assigned(kafka, "numbered")) == ([(1, LATER)], [(3, LATER)])


def test_what_is_refused_again_is_said_and_is_no_correction(kafka):
    faulty = {"kennung": "steady", "feed": "a", "body": story("steady", revision=2)["body"]} | AMBIGUOUS
    kafka.send({"id": "steady", "body": story("steady")["body"]}, faulty)
    replay(kafka, "--feed", "a", "--map", "id=kennung")
    assert [event["article_id"] for event in kafka.events("rejected") if event["feed"] == "a"] == [None, "steady"]
    with closing(sqlite3.connect(kafka.folder / "sumgate.db", timeout=60)) as database:
        assert database.execute("select count(*) from rejections where feed = 'a'").fetchall() == [(1,)]
        assert database.execute("select status from stories where article_id = 'steady'").fetchall() == [("working",)]


def test_old_input_does_not_supersede_the_story_that_came_since(kafka):
    old = {"kennung": "since", "feed": "b", "yarn": story("since")["body"]}
    kafka.send(old, {"id": "since", "body": story("since", revision=2)["body"]})
    assert replay(kafka, "--feed", "b", "--map", "id=kennung", "--map", "body=yarn").returncode == 0
    assert len(kafka.events("arrivals", "since")) == 2
    assert assigned(kafka, "since") == [(1, None)]


def test_a_row_that_send_refused_needs_the_mapping_that_send_had(kafka, tmp_path):
    path = tmp_path / "wire.jsonl"
    path.write_text(json.dumps({"id": "filed", "body": story("filed")["body"], "until": LATER} | AMBIGUOUS))
    assert kafka.command("send", path, "--map", "embargo=until").returncode == 1
    forgetful = replay(kafka, "filed", "--date-order", "dmy")
    assert (forgetful.returncode, forgetful.stdout) == (1, "")
    assert "--map embargo=until" in forgetful.stderr
    replay(kafka, "filed", "--date-order", "dmy", "--map", "embargo=until")
    assert assigned(kafka, "filed") == [(1, LATER)]
