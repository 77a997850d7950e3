"""Many model calls side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

Progress = Callable[[], None]
"""Hears that one more item is done."""


async def work_through(
    items: Sequence[_Item], work: Callable[[_Item], Awaitable[_Result]], at_once: int, progress: Progress
) -> list[_Result]:
    """Results in the order of the items. The first fault ends the rest and is raised as it is."""
    results: dict[int, _Result] = {}
    waiting = enumerate(items)

    async def take_turns() -> None:
        for place, item in waiting:
            results[place] = await work(item)
            progress()

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(min(at_once, len(items))):
                group.create_task(take_turns())
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    return [results[place] for place in range(len(items))]
