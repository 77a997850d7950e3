"""Many rows through the judge: concurrently, in bounded memory, and out in the order they came."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterable

from pydantic_core import to_json

from sumgate.adapters.readers import BadRow, ReadOptions, Row
from sumgate.agents.intake import storable
from sumgate.api.gate import Gate, Judgement

_AHEAD = 16
"""Finished rows may wait behind a slow one, up to this many times the concurrency."""


async def judge_rows(gate: Gate, rows: Iterable[Row | BadRow], options: ReadOptions) -> dict[str, int]:
    tally = dict.fromkeys(("passed", "failed", "unscored", "rejected"), 0)
    slots = asyncio.Semaphore(gate.settings.concurrency)
    pending: deque[asyncio.Task[tuple[str, bytes]]] = deque()

    async def write_next() -> None:
        result, line = await pending.popleft()
        tally[result] += 1
        sys.stdout.buffer.write(line + b"\n")
        if not pending or not pending[0].done():
            sys.stdout.buffer.flush()

    async with gate:
        await gate.pipeline(judge_only=True)
        try:
            for row in rows:
                await slots.acquire()
                pending.append(asyncio.create_task(_judge_row(gate, row, options)))
                pending[-1].add_done_callback(lambda _: slots.release())
                while pending and (pending[0].done() or len(pending) > _AHEAD * gate.settings.concurrency):
                    await write_next()
            while pending:
                await write_next()
        finally:
            for task in pending:
                task.cancel()
            await asyncio.gather(*pending, return_exceptions=True)
    return tally


async def _judge_row(gate: Gate, row: Row | BadRow, options: ReadOptions) -> tuple[str, bytes]:
    fields = row.fields if isinstance(row, Row) else {"id": row.id}
    try:
        if isinstance(row, BadRow):
            raise ValueError(row.detail)
        judgement = await gate.judge_row(fields, options)
        result = "passed" if judgement.passed else "failed" if judgement.scores else "unscored"
    except ValueError as error:
        from sumgate.report.terminal import plain

        print(f"rejected line {row.line}: {plain(error)}", file=sys.stderr)
        result, judgement = "rejected", Judgement(passed=False, error=str(error))
    return result, to_json({"id": storable(fields.get("id")), "line": row.line, **judgement.__dict__})
