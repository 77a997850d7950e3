"""CPU time to split an article, find a summary's evidence and check it, and how that grows with length.

python -m benchmarks.checks_speed DATA
"""

import argparse
import json
import time
from pathlib import Path

from sumgate.agents.checks import run_checks
from sumgate.agents.rubric_book import load_rubric
from sumgate.agents.source import draft_from_text, source_from_text

RUBRIC = load_rubric("news")
ROUNDS = 5


def cost(pairs: list[tuple[str, str]]) -> list[float]:
    """Mean CPU-ms a pair for each of the three steps, in the fastest round."""
    rounds = []
    for _ in range(ROUNDS):
        marks = [time.process_time()]
        sources = [source_from_text(body) for body, _ in pairs]
        marks.append(time.process_time())
        drafts = [draft_from_text(summary, source) for (_, summary), source in zip(pairs, sources, strict=True)]
        marks.append(time.process_time())
        for source, draft in zip(sources, drafts, strict=True):
            run_checks(source, draft, RUBRIC)
        marks.append(time.process_time())
        rounds.append([(marks[step + 1] - marks[step]) * 1000 / len(pairs) for step in range(3)])
    return min(rounds, key=sum)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds faithfulness/")
    with (parser.parse_args().data / "faithfulness" / "ragtruth.jsonl").open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if 600 <= len(row["source"].split()) <= 1000]
    pairs = []
    for row in rows:
        sentences = draft_from_text(row["summary"], source_from_text(row["source"])).sentences
        pairs.append((row["source"], " ".join(sentence.text for sentence in sentences[:3])))
    copies = [(body, " ".join(unit.text for unit in source_from_text(body).units[:3])) for body, _ in pairs]
    print("summary   words   source evidence   checks    total (CPU-ms)")
    for name, some, times in (("copied", copies, 1), *(("written", pairs, times) for times in (1, 5, 25))):
        longer = [("\n\n".join([body] * times), summary) for body, summary in some]
        words = sum(len(body.split()) for body, _ in longer) // len(longer)
        steps = cost(longer)
        print(f"{name:8} {words:6}", *(f"{step:8.2f}" for step in (*steps, sum(steps))))


if __name__ == "__main__":
    main()
