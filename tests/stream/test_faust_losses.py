"""Each way in which Faust loses a message, on a real broker: first as shipped, then with our delivery."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

from sumgate.stream.cluster import prepare
from sumgate.stream.topics import Topic
from tests.support.cluster import ROOT
from tests.support.programs import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("delivery", ["faust", "ours"])]


@contextmanager
def probe(kafka, delivery):
    """Yields a function that waits for a line of the probe's output."""
    path = kafka.folder / "probe.out"
    with path.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "tests.stream.probe", delivery],
            stdout=output,
            cwd=kafka.folder,
            env=kafka.environment({"PYTHONPATH": ROOT}),
        )
    try:
        yield lambda line: wait_for(lambda: line in path.read_text().splitlines(), 120, line)
    finally:
        process.kill()
        process.wait()


def committed(kafka, partition=0):
    return kafka.committed("intake").get(("articles", partition), 0)


def await_commits(kafka, printed):
    """A commit on the other partition, of something later, shows that the first has had its chance."""
    kafka.send(b"marker", partition=1)
    printed("marker")
    wait_for(lambda: committed(kafka, 1), what="a commit")


@pytest.mark.parametrize("before", [0, 3], ids=["first in its partition", "later"])
def test_a_commit_does_not_pass_a_stuck_event(kafka, delivery, before):
    kafka.send(*[b"early"] * before, b"stuck", b"next", b"last", partition=0)
    with probe(kafka, delivery) as printed:
        printed("last")
        if delivery == "faust":
            assert wait_for(lambda: committed(kafka) > before, what="Faust to lose it")
        else:
            await_commits(kafka, printed)
            assert committed(kafka) == before


@pytest.mark.parametrize(("poison", "fault"), [(b"raise", "ValueError"), (b"refused", "MessageSizeTooLargeError")])
def test_failed_work_is_not_acknowledged(kafka, delivery, poison, fault):
    kafka.run(prepare(kafka.options.model_copy(update={"max_message_bytes": 600_000}), [Topic.PUBLISHED]))
    kafka.send(b"early", poison, partition=0)
    with probe(kafka, delivery) as printed:
        if delivery == "faust":
            assert wait_for(lambda: committed(kafka) == 2, what="Faust to lose it")
        else:
            printed(f"stopped by {fault}")
            assert committed(kafka) == 1
    assert kafka.count("published") == 0
