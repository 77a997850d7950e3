"""The thread that the plain functions work on."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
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


def test_ctrl_c_stops_the_job(room):
    stopped = threading.Event()

    async def interrupted():
        try:
            await asyncio.sleep(0.2)
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            await asyncio.Event().wait()
        finally:
            stopped.set()

    # A shell leaves the signal ignored in what it starts in the background.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            room.run(interrupted)
    finally:
        signal.signal(signal.SIGINT, before)
    assert stopped.wait(10)


async def test_a_result_does_not_wait_for_a_slower_job(room):
    slow = asyncio.ensure_future(room.run_async(asyncio.Event().wait))
    async with asyncio.timeout(10):
        assert await room.run_async(partial(halve, 4)) == 2
    assert slow.cancel()


def test_a_loop_that_closed_while_it_waited_costs_no_other_caller_its_answer(room):
    both = asyncio.Barrier(2)

    async def abandon():
        room.run_async(both.wait).send(None)

    asyncio.run(abandon())
    assert asyncio.run(room.run_async(both.wait)) in (0, 1)


async def test_a_burst_does_not_hold_up_the_jobs_at_its_head_and_a_job_given_up_in_line_never_starts(room):
    events, open_door = [], threading.Event()

    async def block():
        open_door.wait(10)

    async def job(number):
        events.append(("start", number))
        await asyncio.sleep(0)
        events.append(("end", number))

    blocker = asyncio.ensure_future(room.run_async(block))
    await asyncio.sleep(0.05)
    calls = [asyncio.ensure_future(room.run_async(partial(job, number))) for number in range(100)]
    await asyncio.sleep(0)
    calls.pop().cancel()
    await asyncio.sleep(0.01)
    open_door.set()
    await asyncio.gather(blocker, *calls)
    assert events.index(("end", 0)) < events.index(("start", 50))
    assert [number for event, number in events if event == "start"] == list(range(99))


async def test_a_job_sees_the_context_variables_of_its_own_caller(room):
    trace = ContextVar("trace")

    async def read():
        return trace.get()

    async def call(number):
        trace.set(number)
        return await room.run_async(read)

    assert await asyncio.gather(*map(call, range(20))) == list(range(20))
