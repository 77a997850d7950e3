"""What every contestant shares: the task, and a stopwatch that the benchmark drives over stdin and stdout."""

import asyncio
import json
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

MODEL = "claude-sonnet-5-6"
QUESTIONS = {
    "accuracy": "Does the source say what the summary says, of the same people and with the same certainty?",
    "conciseness": "Does the summary give the main facts, and little else?",
    "neutrality": "Is the summary free of opinion in its own voice?",
}
Judge = Callable[[str, str], Awaitable[object]]


async def serve(judge: Judge) -> None:
    """For each line `[file, concurrency]`, judge the file's rows and print the CPU seconds: in all, and on these."""

    async def work(rows: list[dict[str, str]]) -> None:
        while rows:
            row = rows.pop()
            await judge(row["source"], row["summary"])

    while line := await asyncio.to_thread(sys.stdin.readline):
        path, concurrency = json.loads(line)
        rows = [json.loads(row) for row in Path(path).read_text().splitlines()]
        started = time.process_time()
        await asyncio.gather(*(work(rows) for _ in range(concurrency)))
        print("lap", time.process_time(), time.process_time() - started, flush=True)
