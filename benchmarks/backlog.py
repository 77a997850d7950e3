"""With a long backlog waiting: how soon a retry starts and a kill is retracted, and how much memory stages take.

python -m benchmarks.backlog [--articles 50000] [--rpm 600]

The model takes 1 s and allows `--rpm` calls a minute, so the backlog outlasts the run. A fifth of the drafts fail.
"""

import argparse
import json
import re
import time
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from benchmarks.newswire import deployment, story
from tests.support.cluster import Deployment
from tests.support.model_server import ModelServer
from tests.support.programs import wait_for

_NAME = re.compile(r"plan (\S+) in version")


@dataclass
class Result:
    retry_seconds: list[float]
    """From the judge's decision until the summarizer's call reached the model."""
    kill_seconds: list[float]
    still_waiting: int
    megabytes: dict[str, float]
    intake_seconds: float


def _peak_megabytes(pid: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def run(kafka: Deployment, model: ModelServer, articles: int, retries: int, *stages: str) -> Result:
    for start in range(0, articles, 5000):
        numbers = range(start, min(articles, start + 5000))
        kafka.send(*(story(f"n{n}", bad_drafts=int(n % 5 == 0), sentences=30) for n in numbers))
    worker = kafka.worker(*stages).ready()
    began = time.monotonic()
    wait_for(lambda: time.sleep(0.5) or kafka.count("assignments") >= articles, 1800, "the desk to take the backlog")
    intake_seconds = time.monotonic() - began

    victims = [event["article_id"] for event in kafka.wait("published", 5)[:5]]
    for name in victims:
        kafka.send({"id": name, "status": "canceled"})
        kafka.wait("published", 2, name)
    killed_at = {r.key: r.timestamp / 1000 for r in kafka.records("published") if b'"retract"' in r.value}
    asked_at = {r.key: r.timestamp / 1000 for r in kafka.records("articles")}

    def retried() -> dict[str, float]:
        calls = [call for call in list(model.requests) if call.role == "summarizer" and "<rejected_draft" in call.user]
        return {_NAME.findall(call.user)[0]: call.at for call in reversed(calls)}

    wait_for(lambda: len(retried()) >= retries, 600, "retries")
    failed_at = {
        (event := json.loads(record.value))["article_id"]: datetime.fromisoformat(event["earlier"][0]["created_at"])
        for record in kafka.records("retries")
    }
    now, started = time.time(), retried()
    return Result(
        # One that has not started yet counts with the time that it has waited so far.
        retry_seconds=[started.get(name, now) - at.timestamp() for name, at in failed_at.items()],
        kill_seconds=[at - asked_at[key] for key, at in killed_at.items()],
        still_waiting=articles - kafka.count("drafts"),
        megabytes={name: _peak_megabytes(process.pid) for name, process in worker.stages().items()},
        intake_seconds=intake_seconds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=50_000)
    parser.add_argument("--rpm", type=float, default=600)
    arguments = parser.parse_args()
    with ModelServer(delay=1, rpm=arguments.rpm) as model, deployment(model.env) as kafka:
        result = run(kafka, model, arguments.articles, 100)
        worker = kafka.workers[0]
        began = time.monotonic()
        worker.kill_stage("desk")
        kafka.send({"id": "after-restart", "status": "canceled"})
        kafka.wait("published", 1, "after-restart", seconds=600)
        restart = time.monotonic() - began
    print(f"the desk took in {arguments.articles:,} articles in {result.intake_seconds:.0f} s")
    print(f"{result.still_waiting:,} were still waiting for the summarizer at the end")
    print(f"slowest start of {len(result.retry_seconds)} retries: {max(result.retry_seconds):.2f} s")
    print(f"slowest retraction of {len(result.kill_seconds)} kills: {max(result.kill_seconds):.2f} s")
    print("peak memory:", ", ".join(f"{name} {size:.0f} MB" for name, size in result.megabytes.items()))
    print(f"from kill -9 of the desk until it worked again: {restart:.0f} s")


if __name__ == "__main__":
    main()
