"""Time and peak memory of reading 10,000 and 100,000 articles, each run in a process of its own."""

import argparse
import csv
import json
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from sumgate.adapters.readers import read_articles
from sumgate.schemas.messages import Arrival

FIELDS = ["id", "feed", "title", "body", "url", "published_at"]


def _rows(sample: Path, count: int) -> Iterator[dict[str, object]]:
    articles = [each.article for each in read_articles(sample) if isinstance(each, Arrival)]
    rows = [article.model_dump(mode="json", include=set(FIELDS)) for article in articles]
    return ({**row, "id": str(number)} for number, row in enumerate(islice(cycle(rows), count)))


def _write(path: Path, rows: Iterator[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, FIELDS)
            writer.writeheader()
            writer.writerows(rows)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        else:
            file.writelines(("," if n else "[") + json.dumps(row, ensure_ascii=False) for n, row in enumerate(rows))
            file.write("]")


def _read(path: Path) -> tuple[int, float, float]:
    start = time.process_time()
    count = sum(isinstance(each, Arrival) for each in read_articles(path))
    return count, time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", type=Path, help="a file or folder of articles, repeated to fill the files")
    parser.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args()
    print("| Format | Articles | File, MB | CPU, s | CPU-ms an article | Peak memory, MB |\n|---|---|---|---|---|---|")
    for name, suffix in (("JSON Lines", ".jsonl"), ("JSON array", ".json"), ("CSV", ".csv")):
        for wanted in arguments.counts:
            spawn = multiprocessing.get_context("spawn")
            with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, spawn) as process:
                path = Path(folder) / f"articles{suffix}"
                _write(path, _rows(arguments.sample, wanted))
                count, seconds, peak = process.submit(_read, path).result()
                size = path.stat().st_size / 1e6
            print(f"| {name} | {count:,} | {size:.0f} | {seconds:.1f} | {1000 * seconds / count:.3f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
