"""The thread that the plain functions work on."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from sumgate.api.backroom import Backroom


@pytest.fixture(scope="module")
def room():
    return Backroom()


async def halve(number):
    await asyncio.sleep(0.001 * (number % 3))
    if number % 2:
        raise ValueError(number)
    return number // 2


def test_each_caller_gets_its_own_result_or_error_whatever_its_loop(room):
    async def ask(numbers):
        found = await asyncio.gather(*(room.run_async(partial(halve, one)) for one in numbers), return_exceptions=True)
        return [one.args if isinstance(one, ValueError) else one for one in found]

    lots = [range(first, first + 200) for first in (0, 200, 400)]
    with ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(asyncio.run, map(ask, lots)))
    assert answers == [[(one,) if one % 2 else one // 2 for one in lot] for lot in lots]


async def test_a_caller_that_gives_up_stops_its_job(room):
    stopped = threading.Event()

    async def forever():
        try:
            await asyncio.Event().wait()
        finally:
            stopped.set()

    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.1):
            await room.run_async(forever)
    assert stopped.wait(10)


def test_a_loop_that_closed_while_it_waited_costs_no_other_caller_its_answer(room):
    both = asyncio.Barrier(2)

    async def abandon():
        room.run_async(both.wait).send(None)

    asyncio.run(abandon())
    assert asyncio.run(room.run_async(both.wait)) in (0, 1)
