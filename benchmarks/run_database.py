"""What recording costs, and what the commands that read a large database cost.

python -m benchmarks.run_database ARTICLES.jsonl [--stories 100000] [--url postgresql://…/empty_database]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from benchmarks.run_scaling import measure
from benchmarks.workload import read_rows
from sumgate.adapters.store import Store
from sumgate.adapters.store.statements import chunks
from sumgate.schemas.base import utcnow
from sumgate.schemas.journal import JournalEntry
from tests.support.journal import rubric_entry, story_entries

_FEEDS = ("world", "business", "sport", "science", "local", "culture")


def journal(bodies: Sequence[str], stories: int) -> Iterator[list[JournalEntry]]:
    """Forty days of six feeds. One first draft in twenty fails, and on the last day a third of `sport`'s."""
    chance, start = random.Random(1), utcnow() - timedelta(days=40)
    for number in range(stories):
        day, feed, body = 40 * number / stories, chance.choice(_FEEDS), bodies[number % len(bodies)]
        passed = chance.random() > (0.35 if feed == "sport" and day > 39 else 0.05)
        at = start + timedelta(days=day)
        yield story_entries(f"story-{number}", at=at, feed=feed, passed=passed, text=body[:400], body=body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--stories", type=int, default=100_000)
    parser.add_argument("--url", help="default: a temporary SQLite file")
    arguments = parser.parse_args()
    bodies = [row["body"] for row in read_rows([arguments.articles])]
    with tempfile.TemporaryDirectory() as scratch:
        url, seconds = arguments.url or f"sqlite:///{scratch}/sumgate.db", 0.0
        with Store.open(url) as store:
            store.record([rubric_entry()])
            for stories in chunks(journal(bodies, arguments.stories), 50):
                started = time.process_time()
                store.record([entry for entries in stories for entry in entries])
                seconds += time.process_time() - started
            print(f"record: {1000 * seconds / arguments.stories:.2f} CPU-ms a story, 50 stories to a transaction")
            if store.file:
                print(f"database: {store.file.stat().st_size / arguments.stories / 1000:.1f} kB a story")
        page = Path(scratch) / "report.html"
        for command in (["report", "--html", str(page)], ["explain", "story-7"], ["replay", "--dry-run", "story-7"]):
            cost = measure(command, {"SUMGATE_DATABASE_URL": url}, Path(scratch))
            print(f"{command[0]}: {cost.cpu:.1f} CPU-s, {cost.megabytes:.0f} MB")
        print(f"report.html: {page.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
