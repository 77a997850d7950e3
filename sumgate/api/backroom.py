"""A loop on a thread of its own, which works under the caller's loop, in a notebook, or with none."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import Context, copy_context
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from sumgate.api.event_loop import new_event_loop

_Result = TypeVar("_Result")
Job = Callable[[], Coroutine[Any, Any, _Result]]
_Finished = list[tuple[asyncio.Future[Any], asyncio.Task[Any]]]
_AT_ONCE = 5
"""Jobs started in one turn of the loop. A burst started whole would keep replies unread until its last check had run,
and its many new objects would set off Python's collector again and again."""
_GATHERING = 0.01
"""Seconds that a result waits for others. Each time the caller's thread wakes, the two trade the GIL several times."""


class Backroom:
    def __init__(self) -> None:
        self._loop = new_event_loop()
        self._waiting: OrderedDict[asyncio.Future[Any], tuple[Job[Any], Context]] = OrderedDict()
        self._running: dict[asyncio.Future[Any], asyncio.Task[Any]] = {}
        self._finished: dict[asyncio.AbstractEventLoop, _Finished] = defaultdict(list)
        Thread(target=self._loop.run_forever, name="sumgate", daemon=True).start()

    def run(self, job: Job[_Result]) -> _Result:
        answer = asyncio.run_coroutine_threadsafe(job(), self._loop)
        try:
            return answer.result()
        finally:
            # After Ctrl-C the job would go on calling the model.
            answer.cancel()

    async def run_async(self, job: Job[_Result]) -> _Result:
        """Like `wrap_future`, but results that are ready together wake the caller's thread once, not once each."""
        answer: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        self._loop.call_soon_threadsafe(self._take, answer, job)
        try:
            return await answer
        except asyncio.CancelledError:
            self._loop.call_soon_threadsafe(self._cancel, answer)
            raise

    def _take(self, answer: asyncio.Future[_Result], job: Job[_Result]) -> None:
        if not self._waiting:
            self._loop.call_soon(self._start_some)
        self._waiting[answer] = job, copy_context()

    def _start_some(self) -> None:
        for _ in range(min(_AT_ONCE, len(self._waiting))):
            answer, (job, context) = self._waiting.popitem(last=False)
            task = self._running[answer] = self._loop.create_task(job(), context=context)
            task.add_done_callback(partial(self._finish, answer))
        if self._waiting:
            self._loop.call_soon(self._start_some)

    def _cancel(self, answer: asyncio.Future[Any]) -> None:
        self._waiting.pop(answer, None)
        if task := self._running.get(answer):
            task.cancel()

    def _finish(self, answer: asyncio.Future[_Result], task: asyncio.Task[_Result]) -> None:
        del self._running[answer]
        if not self._finished:
            self._loop.call_later(_GATHERING if self._running else 0, self._hand_back)
        self._finished[answer.get_loop()].append((answer, task))

    def _hand_back(self) -> None:
        while self._finished:
            caller, finished = self._finished.popitem()
            # The caller's loop may have closed.
            with suppress(RuntimeError):
                caller.call_soon_threadsafe(_answer, finished)


def _answer(finished: _Finished) -> None:
    for answer, task in finished:
        if task.cancelled():
            answer.cancel()
        elif (error := task.exception()) is not None:
            if not answer.done():
                answer.set_exception(error)
        elif not answer.done():
            answer.set_result(task.result())
