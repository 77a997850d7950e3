"""What the benchmarks of speed, rate and cost share: their input, and a run of the real command."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

_OWN_SETTINGS = ("SUMGATE_", "ANTHROPIC_", "OPENAI_")


def read_rows(paths: Iterable[Path]) -> list[dict[str, Any]]:
    rows = [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]
    random.Random(0).shuffle(rows)
    return rows


def write_rows(path: Path, rows: Sequence[dict[str, Any]], count: int, first: int = 0) -> Path:
    """`count` articles or pairs. Each source gets a last line of its own, so no cache of results can help."""
    with path.open("w") as file:
        for number, row in enumerate(islice(cycle(rows), count), first):
            field = "source" if "source" in row else "body"
            kept = {name: row[name] for name in ("summary", "title", "published_at") if row.get(name)}
            print(json.dumps({"id": str(number), field: f"{row[field]}\n\nFiled as item {number}.", **kept}), file=file)
    return path


def environment(settings: Mapping[str, str]) -> dict[str, str]:
    """The developer's own key and settings must not reach a benchmark."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)} | {**settings}


def start_sumgate(folder: Path, settings: Mapping[str, str], *arguments: object) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "sumgate", *map(str, arguments)]
    with (folder / "stdout").open("wb") as stdout, (folder / "stderr").open("wb") as stderr:
        return subprocess.Popen(command, cwd=folder, env=environment(settings), stdout=stdout, stderr=stderr)


def run_sumgate(folder: Path, settings: Mapping[str, str], *arguments: object) -> float:
    """Returns its CPU seconds. Its output is in the folder's `stdout`."""
    process = start_sumgate(folder, settings, *arguments)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1) or b"Traceback" in (folder / "stderr").read_bytes():
        sys.exit((folder / "stderr").read_text())
    return usage.ru_utime + usage.ru_stime
