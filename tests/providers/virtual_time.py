"""An event loop whose clock jumps to the next timer, so that minutes of waiting take no time."""

import asyncio
import functools
import selectors
from collections.abc import Coroutine
from typing import Any, TypeVar

_Value = TypeVar("_Value")


class _Selector(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting and no timer is set"
        self.now += timeout
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Selector()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now


def run(coroutine: Coroutine[Any, Any, _Value]) -> _Value:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        return runner.run(coroutine)


def now():
    return asyncio.get_running_loop().time()


def on_virtual_time(test):
    @functools.wraps(test)
    def plain(*args, **kwargs):
        run(test(*args, **kwargs))

    return plain
