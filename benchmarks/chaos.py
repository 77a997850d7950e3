"""Articles through kills, rebalances and outages on real Kafka and PostgreSQL, then an audit of what came out.

python -m benchmarks.chaos [--articles 5000] [--kills 20] [--rebalances 5] [--restarts 2] [--outage 60] [--seed 1]

Each fault strikes just after a slice of the articles has been sent. The model words every draft differently, so a
story that was decided twice would show. Exits with 1 unless the audit is clean.
"""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle, islice
from typing import Any

import psycopg

from benchmarks.newswire import deployment, story
from sumgate.stream.topics import COMPACTED, STAGES
from tests.support.cluster import Deployment, Worker
from tests.support.model_server import BAD, Call, Hang, ModelServer, plausible
from tests.support.postgres import Postgres
from tests.support.programs import wait_for

Article = dict[str, Any]
_WORDS = ("spring", "coming spring", "spring season", "early spring", "spring months", "spring period")


@dataclass(frozen=True)
class Plan:
    articles: int = 5000
    kills: int = 20
    rebalances: int = 5
    restarts: int = 2
    outage: int = 60
    seed: int = 1


@dataclass
class Audit:
    """Each must be 0."""

    lost: int
    revisions_with_two_summaries: int
    redeliveries_that_differ: int
    failing_drafts_published: int
    wrong_last_events: int
    released_early: int
    attempts_missing_from_eval_log: int
    extra_rows_in_eval_log: int


class Chaos:
    def __init__(self, kafka: Deployment, model: ModelServer, database: Postgres, plan: Plan) -> None:
        self.kafka, self.model, self.database, self.plan = kafka, model, database, plan
        self.random = random.Random(plan.seed)
        self.url = kafka.env["SUMGATE_DATABASE_URL"] = database.new_database()
        self.endings: dict[str, tuple[str, int]] = {}
        """For each story how it must end, and in which revision."""
        self.embargoes: dict[str, datetime] = {}
        self.later: list[Article] = []
        self.to_hang: set[tuple[str, str]] = set()
        self.workers: list[Worker] = []
        self.calls: Counter[tuple[str, str, int]] = Counter()
        model.answer, model.record = self._answer, False

    def _answer(self, call: Call) -> Any:
        name = re.findall(r"plan (\S+ in version \d+)", call.user)[0]
        attempt = call.user.count(" again") + (BAD in call.user) if call.role == "judge" else 0
        self.calls[call.role, name, attempt + call.user.count("<rejected_draft ")] += 1
        if (call.role, name) in self.to_hang:
            self.to_hang.remove((call.role, name))
            return Hang()
        reply = plausible(call)
        if call.role == "summarizer":
            reply["sentences"][1]["text"] = f"Work will start in the {random.choice(_WORDS)}."
        return reply

    def _send_slice(self, size: int) -> None:
        """A fifth need retries. Some are sent twice, corrected, killed or embargoed, at once or a slice later."""
        now, self.later = self.later, []
        for _ in range(min(size, self.plan.articles - len(self.endings))):
            name = f"n{len(self.endings)}"
            bad = self.random.choices((0, 1, 2, 3), (80, 13, 5, 2))[0]
            now.append(first := story(name, bad_drafts=bad))
            self.endings[name] = ("held" if bad == 3 else "upsert", 1)
            then = self.random.choice((now, self.later))
            match self.random.randrange(25):
                case 0:
                    self.kafka.send(first, key=f"other-{name}".encode())
                case 1:
                    then.append(story(name, revision=2))
                    self.endings[name] = ("upsert", 2)
                case 2:
                    then.append(story(name, revision=2, bad_drafts=3))
                    self.endings[name] = ("held", 2)
                case 3:
                    then.append({"id": name, "status": "canceled"})
                    self.endings[name] = ("retract", 1)
                case 4:
                    self.embargoes[name] = datetime.now(UTC) + timedelta(seconds=self.random.uniform(2, 20))
                    first["embargo"] = self.embargoes[name].isoformat()
        self.kafka.send(*now)

    def _stick(self, stage: str) -> None:
        name = f"stuck{len(self.endings)}"
        self.endings[name] = ("upsert", 1)
        self.to_hang.add((stage, f"{name} in version 1"))
        self.kafka.send(story(name))
        wait_for(lambda: not self.to_hang, 600, "a call to hang")

    def _kill(self, stage: str) -> None:
        for worker in self.workers:
            worker.kill_stage(stage)

    def _rebalance(self) -> None:
        if len(self.workers) == 1:
            self.workers.append(self.kafka.worker())
        else:
            leaving = self.workers.pop(0)
            self.random.choice((leaving.stop, leaving.kill))()

    def _restart_broker(self, stop: Callable[[], None]) -> None:
        stop()
        self.kafka.broker.start()

    def _provider_outage(self) -> None:
        self.model.down = True
        time.sleep(self.plan.outage)
        self.model.down = False

    def _database_outage(self) -> None:
        self.database.stop()
        published = self.kafka.count("published")
        self._send_slice(20)
        wait_for(lambda: self.kafka.count("published") > published, 600, "publishing without a database")
        time.sleep(self.plan.outage / 3)
        self.database.start()

    def run(self) -> Audit:
        plan, broker = self.plan, self.kafka.broker
        faults: list[tuple[str, Callable[[], None]]] = [
            ("database outage", self._database_outage),
            ("provider outage", self._provider_outage),
            *[("rebalance", self._rebalance)] * plan.rebalances,
            *[(f"kill {stage}", partial(self._kill, stage)) for stage in islice(cycle(STAGES), plan.kills)],
        ]
        for stop in islice(cycle((broker.stop, broker.kill)), plan.restarts):
            faults.append((f"broker {stop.__name__}", partial(self._restart_broker, stop)))
        self.random.shuffle(faults)
        self.workers.append(self.kafka.worker().ready(600))
        for label, fault in faults:
            if stuck := label in ("kill summarizer", "kill judge"):
                self._stick(label.split()[1])
            self._send_slice((plan.articles - 20) // len(faults))
            # With a stuck event, long enough for later ones to finish and for a commit.
            time.sleep(2 if stuck else self.random.uniform(0, 0.6))
            print(f"{len(self.endings):>5} stories sent: {label}", file=sys.stderr)
            fault()
            for worker in self.workers:
                worker.ready(600)
        self._send_slice(plan.articles)
        self._send_slice(0)
        self._settle()
        return self._audit()

    def _settle(self) -> None:
        """Until every stage has committed all its input. What is missing then is lost."""
        kafka = self.kafka
        inputs = {name: [t for t in STAGES[name].reads if t not in COMPACTED] for name in STAGES}
        last = max(self.embargoes.values(), default=datetime.now(UTC))
        time.sleep(max(0, (last - datetime.now(UTC)).total_seconds() + 2))

        def quiet() -> bool:
            ends = {name: sum(map(kafka.count, topics)) for name, topics in inputs.items()}
            time.sleep(2)
            return all(
                sum(kafka.committed(name).values()) == ends[name] == sum(map(kafka.count, topics))
                for name, topics in inputs.items()
            )

        wait_for(quiet, 1800, "the stages to finish")

    def _audit(self) -> Audit:
        showing: dict[str, Article] = {}
        copies, summaries = defaultdict(set), defaultdict(set)
        early = failing = 0
        for record in self.kafka.records("published"):
            event = json.loads(record.value)
            name = event["article_id"]
            copies[event["event_id"]].add(record.value)
            if name not in showing or event["sequence"] > showing[name]["sequence"]:
                showing[name] = event
            if event["action"] == "upsert":
                summaries[name, event["revision"]].add(event["summary"])
                failing += BAD in event["summary"]
                early += (
                    name in self.embargoes
                    and event["revision"] == 1
                    and (record.timestamp + 1 < self.embargoes[name].timestamp() * 1000)
                )
        held = {(event["article_id"], event["revision"]) for event in self.kafka.events("review")}
        lost = wrong = 0
        for name, (ending, revision) in self.endings.items():
            last = showing.get(name, {})
            lost += (name, revision) not in held if ending == "held" else not last
            if ending == "upsert":
                wrong += f"plan {name} in version {revision} " not in (last.get("summary") or "")
            else:
                wrong += last.get("action") == "upsert"
        attempts = Counter({entry["id"] for entry in self.kafka.events("journal") if entry["kind"] == "attempt"})
        with psycopg.connect(self.url) as connection:
            rows = Counter(name for (name,) in connection.execute("select id from eval_log"))
        return Audit(
            lost=lost,
            revisions_with_two_summaries=sum(len(texts) > 1 for texts in summaries.values()),
            redeliveries_that_differ=sum(len(values) > 1 for values in copies.values()),
            failing_drafts_published=failing,
            wrong_last_events=wrong,
            released_early=early,
            attempts_missing_from_eval_log=(attempts - rows).total(),
            extra_rows_in_eval_log=(rows - attempts).total(),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in asdict(Plan()).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    plan = Plan(**vars(parser.parse_args()))
    with ModelServer(delay=0.1) as model, Postgres() as database, deployment(model.env) as kafka:
        chaos = Chaos(kafka, model, database, plan)
        audit = asdict(chaos.run())
        events = [event["event_id"] for event in kafka.events("published")]
        logs = "".join(worker.log for worker in kafka.workers)
    for name, number in audit.items():
        print(f"{name.replace('_', ' ')}: {number}")
    print(f"stories: {len(chaos.endings)}")
    print(f"events published: {len(set(events))}, redelivered: {len(events) - len(set(events))}")
    print(f"model calls: {chaos.calls.total()}, repeated: {chaos.calls.total() - len(chaos.calls)}")
    print("how stages ended:", dict(Counter(re.findall(r"ended \((.*)\): starting", logs))))
    sys.exit(any(audit.values()))


if __name__ == "__main__":
    main()
