"""The wall time of every command that ends by itself, on a small input and a large one.

    python -m benchmarks.commands ARTICLES.jsonl LABELLED.jsonl

The model server answers at once, so what is left is sumgate's own time.
"""

import argparse
import json
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.notes import LECTURE
from benchmarks.workload import read_rows, run_sumgate, write_rows
from tests.support.cluster import Broker
from tests.support.model_server import ModelProcess

SIZES = (10, 2000)
COMMANDS = (
    "--help",
    "read articles.jsonl",
    "send articles.jsonl",
    "judge labelled.jsonl",
    "run articles.jsonl --out out",
    "run --out out",
    "report --out out",
    "explain 1 --out out",
    "replay 1 --out out",
    "takedown 2 --purge --out out",
    "labels golden --out out",
    "accept default --out out",
    "calibrate labelled.jsonl --out calibration --yes",
    "compare articles.jsonl --yes",
    "notes segments.jsonl --out notes",
    "golden",
    "topics",
    "schema published",
)


def write_inputs(folder: Path, articles: Path, labelled: Path, size: int) -> None:
    write_rows(folder / "articles.jsonl", read_rows([articles]), size)
    rows = enumerate(islice(cycle(read_rows([labelled])), size))
    pairs = [row | {"id": n, "source": f"{row['source']}\n\nFiled as item {n}."} for n, row in rows]
    # A long lecture has a few hundred segments.
    lecture = islice(cycle(read_rows([LECTURE / "segments_units.jsonl"])), min(size, 200))
    segments = [segment | {"segment_id": n, "context": f"Part {n}"} for n, segment in enumerate(lecture)]
    for name, records in (("labelled.jsonl", pairs), ("segments.jsonl", segments)):
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles", type=Path)
    parser.add_argument("labelled", type=Path)
    arguments = parser.parse_args()
    seconds: dict[str, list[float]] = {command: [] for command in COMMANDS}
    with ModelProcess() as server, TemporaryDirectory() as scratch, Broker(scratch) as broker:
        for size in SIZES:
            folder = Path(scratch) / str(size)
            folder.mkdir()
            write_inputs(folder, arguments.articles, arguments.labelled, size)
            for command in COMMANDS:
                on_kafka = {"SUMGATE_BROKER": broker.address} if command.startswith("send") else {}
                start = time.perf_counter()
                run_sumgate(folder, server.env | on_kafka, *command.split())
                seconds[command].append(time.perf_counter() - start)
    print(f"| Command | {SIZES[0]} stories | {SIZES[1]:,} stories |\n|---|---|---|")
    for command, (small, large) in seconds.items():
        print(f"| `{command}` | {small:.2f} s | {large:.2f} s |")


if __name__ == "__main__":
    main()
