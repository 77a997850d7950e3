"""CPU and peak memory of `sumgate run` for ten times the articles, and for articles ten times as long.

python -m benchmarks.run_scaling ARTICLES.jsonl [--articles 1000]

The model is a loopback server in another process, whose CPU is not counted. Start-up is counted, and also taken off.
"""

import argparse
import os
import tempfile
from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.workload import read_rows, start_sumgate, write_rows
from tests.support.model_server import ModelProcess

ROUNDS = 5
"""Each size gets its median: start-up is half of a small run, and varies by a third."""


class Cost(NamedTuple):
    cpu: float
    megabytes: float


def measure(arguments: Sequence[str], settings: Mapping[str, str], home: Path) -> Cost:
    process = start_sumgate(home, settings, *arguments)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit((home / "stderr").read_text())
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run(bodies: Sequence[str], count: int, times: int, settings: Mapping[str, str]) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        rows = [{"body": "\n\n".join(islice(cycle(bodies), n, n + times))} for n in range(len(bodies))]
        write_rows(home / "in.jsonl", rows, count)
        cost = measure(["run", "in.jsonl", "--out", "out"], settings, home)
        ended = sum((home / "out" / f"{name}.jsonl").read_bytes().count(b"\n") for name in ("published", "review"))
        if ended != count:
            raise SystemExit(f"only {ended} of {count} articles were published or held")
        return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--articles", type=int, default=1000)
    arguments = parser.parse_args()
    bodies = [row["body"] for row in read_rows([arguments.file])]
    words, few = sum(len(body.split()) for body in bodies) // len(bodies), arguments.articles
    sizes = (few, 1), (10 * few, 1), (few, 10)
    with ModelProcess() as server:
        rounds = [[run(bodies, *size, server.env) for size in ((1, 1), *sizes)] for _ in range(ROUNDS)]
    start, *costs = (sorted(runs)[ROUNDS // 2] for runs in zip(*rounds, strict=True))
    print(f"start-up: {start.cpu:.1f} CPU-s, {start.megabytes:.0f} MB")
    for (count, times), cost in zip(sizes, costs, strict=True):
        work, base = cost.cpu - start.cpu, costs[0].cpu - start.cpu
        print(
            f"{count} articles of about {words * times} words: {cost.cpu:.1f} CPU-s, {cost.megabytes:.0f} MB; "
            f"without start-up {1000 * work / count:.2f} CPU-ms an article, {work / base:.1f} times the first"
        )


if __name__ == "__main__":
    main()
